"""Classes and objects that stand for those of the other side. Using one sends a request."""

from __future__ import annotations

import types

from . import BUILT_INS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .link import Link

globals()["__builtins__"] = BUILT_INS

# Names that the interpreter needs of the mirror itself, so that no member takes their place.
MACHINERY = frozenset(
    "__abstractmethods__ __annotations__ __class__ __class_getitem__ __classcell__ __classdictcell__ __del__ "
    "__delattr__ __dict__ __dir__ __doc__ __getattr__ __getattribute__ __init_subclass__ __module__ __name__ "
    "__new__ __qualname__ __set_name__ __setattr__ __slots__ __subclasshook__ __type_params__ __weakref__".split()
)
OWN_OF_A_CLASS = frozenset(
    "__base__ __bases__ __class__ __module__ __mro__ __name__ __qualname__ __subclasses__ __subclasshook__ mro".split()
)
OWN_OF_AN_ERROR = frozenset(
    "__cause__ __context__ __notes__ __suppress_context__ __traceback__ add_note with_traceback".split()
)
# `isinstance` and `inspect` take a mirror of one of these for the real thing.
DISGUISES = {
    kind.__name__: kind
    for kind in (types.FunctionType, types.MethodType, types.GeneratorType, types.CodeType, types.ModuleType, property)
}


def is_dunder(name: str) -> bool:
    return name[:2] == name[-2:] == "__"


class Member:
    """A name that a class of the other side defines. Operators and `super()` find it here."""

    def __init__(self, link: Link, name: str) -> None:
        self.link = link
        self.name = name

    def __set_name__(self, owner: type, name: str) -> None:
        self.owner = owner

    def __get__(self, target: Any, kind: Any = None) -> Any:
        if target is None or not is_dunder(self.name):
            return self.link.ask("bind", self.owner, self.name, target, kind)
        return lambda *arguments, **options: self.link.operate(self.owner, self.name, target, arguments, options)

    def __call__(self, target: Any, /, *arguments: Any) -> Any:
        """Python calls a class's `__get__` without binding it."""
        return self.__get__(target)(*arguments)


class Mirror(type):
    """The class of every class that stands for one of the other side's."""

    link: Link

    def __new__(meta, name: str, bases: tuple[type, ...], members: dict[str, Any]) -> Any:
        """A class of this side's that inherits from a mirror. Its objects live on the other side."""
        kind = type.__new__(meta, name, bases, members)
        Mirror.link.adopt(kind, {name: member for name, member in members.items() if name not in MACHINERY})
        return kind

    def __getattribute__(cls, name: str) -> Any:
        if name in OWN_OF_A_CLASS or id(cls) not in Mirror.link.key_of_theirs:
            return type.__getattribute__(cls, name)
        return Mirror.link.ask("getattr", cls, name)

    def __setattr__(cls, name: str, value: Any) -> None:
        Mirror.link.ask("setattr", cls, name, value)

    def __delattr__(cls, name: str) -> None:
        Mirror.link.ask("delattr", cls, name)

    def __call__(cls, /, *arguments: Any, **options: Any) -> Any:
        return Mirror.link.make(cls, arguments, options)

    def __dir__(cls) -> Any:
        return Mirror.link.ask("dir", cls)

    # An enumeration is a class that is used as a container.
    def __iter__(cls) -> Any:
        return iter(Mirror.link.ask("list", cls))

    def __len__(cls) -> int:
        return len(Mirror.link.ask("list", cls))

    def __getitem__(cls, name: Any) -> Any:
        return Mirror.link.ask("getitem", cls, name)

    def __bool__(cls) -> bool:
        return True


def get_attribute(target: Any, name: str) -> Any:
    kind = type(target)
    if name == "__class__":
        return DISGUISES.get(kind.__name__, kind) if kind.__module__ == "builtins" else kind
    if name in OWN_OF_AN_ERROR and issubclass(kind, BaseException):
        return BaseException.__getattribute__(target, name)
    return Mirror.link.ask("getattr", target, name)


def set_attribute(target: Any, name: str, value: Any) -> None:
    if name in OWN_OF_AN_ERROR and issubclass(type(target), BaseException):
        BaseException.__setattr__(target, name, value)
    else:
        Mirror.link.ask("setattr", target, name, value)


FORWARDING: dict[str, Any] = {
    "__getattribute__": get_attribute,
    "__setattr__": set_attribute,
    "__delattr__": lambda target, name: Mirror.link.ask("delattr", target, name),
    "__dir__": lambda target: Mirror.link.ask("dir", target),
}


def new_class(name: str, module: str, bases: list[type], names: list[str], unset: list[str]) -> type:
    """The mirror of a class that defines `names`, and sets those in `unset` to None."""
    members: dict[str, Any] = {own: Member(Mirror.link, own) for own in names if own not in MACHINERY}
    members.update({own: None for own in unset if own not in MACHINERY}, **FORWARDING, __module__=module)
    return type.__new__(Mirror, name, tuple(bases), members)
