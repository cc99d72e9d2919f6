"""Stands for a solution while a suite's tests are listed, where the assignment has no reference."""

from unittest.mock import MagicMock


def __getattr__(name: str) -> object:
    if name.startswith("__"):
        raise AttributeError(name)
    return MagicMock(name=name)
