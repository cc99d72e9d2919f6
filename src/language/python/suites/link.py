"""One end of the line between the tests and the submission.

The two sides take turns. A message is a request, or the answer to the latest one, and before it
come the changes to copied containers and the side's news. Plain data crosses by copy, so an object
that equals everything equals nothing. Everything else crosses as a key, for which the other side
makes a mirror.
"""

from __future__ import annotations

from _thread import RLock
from json import JSONDecoder, JSONEncoder

from . import BUILT_INS, values
from .copies import Copies
from .mirrors import Mirror, new_class

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO, NoReturn

    from .folders import Folders

globals()["__builtins__"] = BUILT_INS

AS_THEY_ARE = frozenset([type(None), bool, str, float])
LARGEST_PLAIN_NUMBER = 1 << 63
to_json = JSONEncoder(check_circular=False, separators=(",", ":")).encode
from_json = JSONDecoder().decode


class Link:
    # What starts each line that is written, and the sign of the keys that this side makes.
    prefix: bytes
    sign: int

    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO, folders: Folders) -> None:
        Mirror.link = self
        self.incoming = incoming
        self.outgoing = outgoing
        self.folders = folders
        # Each side's folders have other paths, so a mark stands for them on the way.
        self.places = [(to_json(root)[1:-1], f"\\u0000root{number}") for number, root in enumerate(folders.roots)]
        self.turn = RLock()
        self.keys_made = 0
        self.ours: dict[int, Any] = {}
        self.key_of_ours: dict[int, int] = {}
        self.theirs: dict[int, Any] = {}
        self.key_of_theirs: dict[int, int] = {}
        self.copies = Copies()
        self.copied: dict[type, str | None] = {}
        # While a message is being read, the requests that reading it needs carry no changes.
        self.reading = 0
        self.is_out_of_step = False

    def give_up(self, why: str) -> NoReturn:
        raise NotImplementedError

    def end(self) -> NoReturn:
        """The other side is gone."""
        raise NotImplementedError

    def news(self) -> list[list[Any]]:
        """What the other side must learn, each as the name of a `hear_` method and its arguments."""
        changes = self.folders.changes()
        return [["files", tuple(changes)]] if changes else []

    def perform(self, request: str, arguments: list[Any]) -> Any:
        raise NotImplementedError

    def crosses_by_name(self, value: Any) -> str | None:
        """The full name of a value that the other side has a better one of."""
        raise NotImplementedError

    def find_named(self, name: str) -> Any:
        raise NotImplementedError

    def members_of(self, kind: type) -> dict[str, Any]:
        return dict(vars(kind))

    def explained(self, error: BaseException) -> tuple[BaseException, str]:
        """What the other side is told of an error: the error to raise, and its trace."""
        return error, ""

    def note_error(self, error: BaseException, trace: str) -> None:
        """The other side raised `error`."""

    def note_handed(self, value: Any) -> None:
        """The other side is given `value` to use."""

    def note_received(self, mirror: Any) -> None:
        """A mirror came in a message."""

    def hear_files(self, changes: list[tuple[str, Any]]) -> None:
        self.folders.apply(changes)

    def operate(self, owner: type, name: str, target: Any, arguments: Any, options: Any) -> Any:
        return self.ask("operate", owner, name, target, arguments, tuple(options.items()))

    def make(self, kind: type, arguments: Any, options: Any) -> Any:
        return self.ask("call", kind, arguments, tuple(options.items()))

    def adopt(self, kind: type, members: dict[str, Any]) -> None:
        """Has the other side make the class that `kind` then stands for."""
        self.stand_for(self.ask("inherit", kind.__name__, kind.__bases__, tuple(members.items())), kind)

    def ask(self, request: str, *arguments: Any) -> Any:
        with self.turn:
            if self.is_out_of_step:
                self.give_up("a request was interrupted")
            try:
                self.send(request, arguments, is_bare=self.reading > 0)
                kind, parts = self.serve()
            except BaseException:
                self.is_out_of_step = True
                raise
        if kind == "gave":
            return parts[0]
        self.note_error(*parts)
        raise parts[0]

    def serve(self) -> tuple[str, list[Any]]:
        """Answers requests until an answer comes."""
        while True:
            kind, parts, is_bare = self.receive()
            if kind in ("gave", "raised"):
                return kind, parts
            try:
                kind, parts = "gave", [self.perform(kind, parts)]
            except BaseException as error:
                kind, parts = "raised", list(self.explained(error))
            self.send(kind, parts, is_bare)
            del parts

    def send(self, kind: str, parts: Any, is_bare: bool) -> None:
        try:
            changes = [] if is_bare else [[key, self.write_all(items)] for key, items in self.copies.changes()]
            news = [] if is_bare else [self.write_all(piece) for piece in self.news()]
            body = self.write_all(parts)
            text = to_json([kind, is_bare, changes, news, body, [] if is_bare else self.copies.forget_unused()])
        except Exception as error:
            self.give_up(f"a value cannot be passed between the test and the program ({error!r})")
        for root, mark in self.places:
            text = text.replace(root, mark)
        self.outgoing.write(self.prefix + text.encode() + b"\n")
        self.outgoing.flush()

    def receive(self) -> tuple[str, list[Any], bool]:
        line = self.incoming.readline()
        if not line:
            self.end()
        self.reading += 1
        try:
            text = line.decode()
            for root, mark in self.places:
                text = text.replace(mark, root)
            kind, is_bare, changes, news, body, unused = from_json(text)
            for key, items in changes:
                self.copies.by_key[key].fill(self.read_all(items))
            news = [self.read_all(piece) for piece in news]
            parts = self.read_all(body)
            for key in unused:
                self.copies.forget(key)
            if kind == "raised" and not (issubclass(type(parts[0]), BaseException) and type(parts[1]) is str):
                raise TypeError("no error")
        except Exception as error:
            self.give_up(f"a value cannot be passed between the test and the program ({type(error).__name__})")
        finally:
            self.reading -= 1
        for name, *arguments in news:
            getattr(self, "hear_" + name)(*arguments)
        return kind, parts, bool(is_bare)

    def new_key(self) -> int:
        self.keys_made += 1
        return self.sign * self.keys_made

    def keep(self, value: Any) -> int:
        """Gives a key to something of ours."""
        key = self.key_of_ours[id(value)] = self.new_key()
        self.ours[key] = value
        return key

    def stand_for(self, key: int, mirror: Any) -> Any:
        self.theirs[key] = mirror
        self.key_of_theirs[id(mirror)] = key
        return mirror

    def write_all(self, items: Any) -> list[Any]:
        return [item if type(item) in AS_THEY_ARE else self.write(item) for item in items]

    def write(self, value: Any) -> Any:
        kind = type(value)
        if kind in AS_THEY_ARE or kind is int and -LARGEST_PLAIN_NUMBER < value < LARGEST_PLAIN_NUMBER:
            return value
        if id(value) in self.key_of_theirs:
            return ["yours", self.key_of_theirs[id(value)]]
        if kind not in self.copied:
            self.copied[kind] = None if isinstance(kind, Mirror) else values.name_of_copied(kind)
        name = self.copied[kind]
        if name in values.FIXED:
            return ["fixed", name, self.write_all(values.FIXED[name][0](value))]
        if name:
            if id(value) in self.copies.by_id:
                return ["copy", self.copies.by_id[id(value)].key]
            parts = self.write_all([getattr(value, field) for field in values.CHANGING[name]])
            copy = self.copies.add(self.new_key(), value)
            return ["container", copy.key, name, parts, self.write_all(copy.known)]
        name = self.crosses_by_name(value)
        if name:
            return ["named", name]
        if issubclass(kind, BaseException) and self.crosses_by_name(kind):
            arguments = value.__reduce__()[1] if kind.__module__ == "builtins" else value.args
            fields = [pair for pair in vars(value).items() if not pair[0].startswith("_")]
            return ["error", self.write(kind), self.write_all(arguments), self.write_all(fields)]
        self.note_handed(value)
        return self.write_class(value) if issubclass(kind, type) else self.write_object(value)

    def write_object(self, value: Any) -> Any:
        if id(value) in self.key_of_ours:
            return ["mine", self.key_of_ours[id(value)]]
        kind, base = self.write_class(type(value)), values.base_of(type(value))
        content = values.BASES.get(base)
        fixed = self.write(content(value)) if content else None
        key = self.keep(value)
        items = self.write_all(self.copies.add(key, value).known) if base and not content else None
        return ["object", key, kind, fixed, items]

    def write_class(self, kind: type) -> Any:
        if id(kind) in self.key_of_theirs:
            return ["yours", self.key_of_theirs[id(kind)]]
        if id(kind) in self.key_of_ours:
            return ["mine", self.key_of_ours[id(kind)]]
        is_common = kind is object or kind in values.BASES or issubclass(kind, BaseException)
        name = self.crosses_by_name(kind) if is_common else None
        if name:
            return ["named", name]
        bases = [self.write_class(base) for base in kind.__bases__]
        members = self.members_of(kind)
        if issubclass(kind, BaseException):
            # An error's own methods would read the mirror's empty arguments.
            members = {"__str__": str, "__repr__": repr, **members}
        names = [name for name, member in members.items() if member is not None]
        unset = [name for name, member in members.items() if member is None]
        return ["class", self.keep(kind), kind.__name__, str(kind.__module__), bases, names, unset]

    def read_all(self, items: list[Any]) -> list[Any]:
        return [self.read(item) if isinstance(item, (list, dict)) else item for item in items]

    def read(self, written: Any) -> Any:
        if not isinstance(written, (list, dict)):
            return written
        tag, *parts = written
        return getattr(self, "read_" + tag + "_value")(*parts)

    def read_yours_value(self, key: int) -> Any:
        return self.ours[key]

    def read_mine_value(self, key: int) -> Any:
        self.note_received(self.theirs[key])
        return self.theirs[key]

    def read_copy_value(self, key: int) -> Any:
        return self.copies.by_key[key].container

    def read_named_value(self, name: str) -> Any:
        return self.find_named(name)

    def read_fixed_value(self, name: str, parts: list[Any]) -> Any:
        return values.FIXED[name][1](values.named(name), *self.read_all(parts))

    def read_container_value(self, key: int, name: str, parts: list[Any], items: list[Any]) -> Any:
        if name not in values.CHANGING:
            raise KeyError(name)
        copy = self.copies.add(key, values.new_container(name, *self.read_all(parts)))
        copy.fill(self.read_all(items))
        return copy.container

    def read_error_value(self, written: Any, arguments: list[Any], fields: list[Any]) -> Any:
        kind, arguments = self.read(written), self.read_all(arguments)
        if isinstance(kind, Mirror) or not issubclass(kind, BaseException):
            raise TypeError(kind)
        error = kind(*arguments) if kind.__module__ == "builtins" else kind.__new__(kind, *arguments)
        vars(error).update([pair for pair in self.read_all(fields) if not pair[0].startswith("_")])
        return error

    def read_class_value(self, key: int, name: str, module: str, bases: Any, names: Any, unset: Any) -> Any:
        return self.stand_for(key, new_class(name, module, self.read_bases(bases), names, unset))

    def read_bases(self, bases: list[Any]) -> list[type]:
        return self.read_all(bases)

    def read_object_value(self, key: int, written: Any, fixed: Any, items: Any) -> Any:
        kind = self.read(written)
        if kind is object:
            return self.stand_for(key, object())
        if not isinstance(kind, Mirror):
            raise TypeError(kind)
        native: Any = next(base for base in kind.__mro__ if not isinstance(base, Mirror))
        base = values.base_of(kind) or native
        mirror = self.stand_for(key, base.__new__(kind, *([] if fixed is None else [self.read(fixed)])))
        if items is not None:
            self.copies.add(key, mirror).fill(self.read_all(items))
        self.note_received(mirror)
        return mirror
