"""The kinds of value that cross by copy. Each side rebuilds them with its own, untouched classes."""

from __future__ import annotations

import sys
from importlib import import_module

from . import BUILT_INS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

globals()["__builtins__"] = BUILT_INS

PATH = (lambda path: [str(path)], lambda kind, text: kind(text))


def fields(*names: str) -> tuple[Callable[..., Any], Callable[..., Any]]:
    return lambda value: [getattr(value, name) for name in names], lambda kind, *parts: kind(*parts)


def as_text(write: Callable[[Any], str], read: Callable[[Any, str], Any]) -> tuple[Any, Any]:
    return lambda value: [write(value)], read


def from_items(kind: Any, *items: Any) -> Any:
    return kind(items)


# For each class that never changes: how a value is taken apart, and how it is put together.
FIXED: dict[str, tuple[Callable[..., Any], Callable[..., Any]]] = {
    "builtins.int": as_text(hex, lambda kind, text: int(text, 16)),
    "builtins.bytes": as_text(bytes.hex, lambda kind, text: bytes.fromhex(text)),
    "builtins.tuple": (list, from_items),
    "builtins.frozenset": (list, from_items),
    "builtins.complex": fields("real", "imag"),
    "builtins.range": fields("start", "stop", "step"),
    "builtins.slice": fields("start", "stop", "step"),
    "builtins.dict_keys": (list, lambda kind, *keys: dict.fromkeys(keys).keys()),
    "builtins.dict_values": (list, lambda kind, *values: dict(enumerate(values)).values()),
    "builtins.dict_items": (list, lambda kind, *pairs: dict(pairs).items()),
    "builtins.mappingproxy": (lambda view: list(view.items()), lambda kind, *pairs: type(vars(type))(dict(pairs))),
    "builtins.NotImplementedType": (lambda value: [], lambda kind: NotImplemented),
    "builtins.ellipsis": (lambda value: [], lambda kind: ...),
    "builtins.traceback": (lambda value: [], lambda kind: None),
    "decimal.Decimal": as_text(str, lambda kind, text: kind(text)),
    "fractions.Fraction": fields("numerator", "denominator"),
    "datetime.date": fields("year", "month", "day"),
    "datetime.time": fields("hour", "minute", "second", "microsecond", "tzinfo"),
    "datetime.datetime": fields("year", "month", "day", "hour", "minute", "second", "microsecond", "tzinfo"),
    "datetime.timedelta": fields("days", "seconds", "microseconds"),
    "datetime.timezone": (lambda zone: [zone.utcoffset(None)], lambda kind, offset: kind(offset)),
    "pathlib.PosixPath": PATH,
    "pathlib.WindowsPath": PATH,
    "numpy.ndarray": (
        lambda array: [array.tolist(), array.dtype.str, array.shape],
        lambda kind, items, dtype, shape: import_module("numpy").array(items, dtype).reshape(shape),
    ),
    **{
        f"numpy.{name}": (lambda number: [number.item()], lambda kind, number: kind(number))
        for name in ("bool", "bool_", "int32", "int64", "float32", "float64")
    },
}

# For each class of container that can change: the fields that it is made with, while it is empty.
CHANGING: dict[str, tuple[str, ...]] = {
    "builtins.list": (),
    "builtins.dict": (),
    "builtins.set": (),
    "builtins.bytearray": (),
    "collections.OrderedDict": (),
    "collections.Counter": (),
    "collections.defaultdict": ("default_factory",),
    "collections.deque": ("maxlen",),
}

# A class that inherits from one of these has its content on both sides. This takes the content out.
BASES: dict[type, Callable[[Any], Any] | None] = {
    int: int.__int__,
    float: float.__float__,
    str: str.__str__,
    tuple: lambda value: tuple(tuple.__iter__(value)),
    list: None,
    dict: None,
    set: None,
}

# No error of these modules means anything to a test framework, as a skip does.
MODULES_OF_ERRORS = frozenset(
    "builtins _csv _queue configparser dataclasses decimal io json.decoder queue re shutil sqlite3 statistics "
    "struct subprocess".split()
)


def name_of(kind: Any) -> str | None:
    """The full name of a class or function, if that name leads back to it."""
    module, name = getattr(kind, "__module__", None), kind.__qualname__
    if type(module) is not str:
        return None
    if module == "pathlib._local":
        module = "pathlib"
    return f"{module}.{name}" if getattr(sys.modules.get(module), name, None) is kind else None


def name_of_copied(kind: type) -> str | None:
    """The name of a class whose values cross by copy."""
    is_built_in = kind.__module__ == "builtins" and not kind.__flags__ & 1 << 9
    name = f"builtins.{kind.__name__}" if is_built_in else name_of(kind)
    return name if name in FIXED or name in CHANGING else None


def named(name: str) -> Any:
    """What a full name leads to, if anything."""
    module, _, own = name.rpartition(".")
    return getattr(import_module(module), own, None)


def base_of(kind: type) -> Any:
    """The built-in class that holds the content of a value of `kind`, if one does."""
    return next((base for base in BASES if issubclass(kind, base)), None)


def new_container(name: str, *parts: Any) -> Any:
    if name == "collections.deque":
        return named(name)((), *parts)
    return named(name)(*parts[: len(CHANGING[name])])


def methods_of(container: Any) -> Any:
    """The class that holds a container's items. A subclass's own methods are never asked."""
    kind = type(container)
    return kind if name_of_copied(kind) else base_of(kind)


def items_of(container: Any, methods: Any) -> list[Any]:
    """A container's items. Those of a mapping are its keys and then its values."""
    if issubclass(methods, dict):
        return [*methods.keys(container), *methods.values(container)]
    return list(methods.__iter__(container))


def fill(container: Any, methods: Any, items: list[Any]) -> None:
    methods.clear(container)
    if issubclass(methods, dict):
        half = len(items) // 2
        for key, value in zip(items[:half], items[half:]):
            methods.__setitem__(container, key, value)
    elif methods is set:
        methods.update(container, items)
    else:
        methods.extend(container, items)


def is_common(name: str, kind: type) -> bool:
    """Whether the tests may take the submission's word that a class is the library's own of this name."""
    is_error = issubclass(kind, BaseException) and name.rpartition(".")[0] in MODULES_OF_ERRORS
    return is_error or name in FIXED or name in CHANGING or kind in (object, bool, float, str)
