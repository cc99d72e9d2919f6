"""Lists, dicts and sets that both sides hold. A change to one copy is made to the other too."""

from __future__ import annotations

import sys
from operator import is_

from . import BUILT_INS
from .values import fill, items_of, methods_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

globals()["__builtins__"] = BUILT_INS


class Copy:
    def __init__(self, key: int, container: Any) -> None:
        self.key = key
        self.container = container
        self.methods = methods_of(container)
        # The items that the other side knows of.
        self.known = items_of(container, self.methods)

    def take_change(self) -> list[Any] | None:
        """The items, if they are others than those that the other side knows of."""
        items = items_of(self.container, self.methods)
        if len(items) == len(self.known) and all(map(is_, items, self.known)):
            return None
        self.known = items
        return items

    def fill(self, items: list[Any]) -> None:
        fill(self.container, self.methods, items)
        self.known = items_of(self.container, self.methods)

    def holders(self) -> int:
        return sys.getrefcount(self.container)


class Copies:
    def __init__(self) -> None:
        self.by_key: dict[int, Copy] = {}
        self.by_id: dict[int, Copy] = {}
        self.when_unused = Copy(0, []).holders() if hasattr(sys, "getrefcount") else None

    def add(self, key: int, container: Any) -> Copy:
        copy = self.by_key[key] = self.by_id[id(container)] = Copy(key, container)
        return copy

    def changes(self) -> list[tuple[int, list[Any]]]:
        changes = [(key, copy.take_change()) for key, copy in self.by_key.items()]
        return [(key, items) for key, items in changes if items is not None]

    def forget(self, key: int) -> None:
        copy = self.by_key.pop(key, None)
        if copy:
            del self.by_id[id(copy.container)]

    def forget_unused(self) -> list[int]:
        """Forgets those that nothing on this side can reach, and returns their keys."""
        unused = []
        for key in list(self.by_key) if self.when_unused else ():
            if self.by_key[key].holders() == self.when_unused:
                self.forget(key)
                unused.append(key)
        return unused
