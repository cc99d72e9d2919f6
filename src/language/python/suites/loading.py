"""Loads the submission's files for a suite."""

from __future__ import annotations

from grader_loading import Loaded, WantsInput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# For each name that a statement failed to define, the error.
failed: dict[str, BaseException] = {}
files_loading = 0


def no_input() -> str:
    """What reading gives where the test gives no input."""
    if files_loading:
        raise WantsInput
    return ""


def load(path: str, names: dict[str, Any], is_watched: bool) -> None:
    """Runs the file in `names`. A test that watches its input or output means its main program too."""
    global files_loading
    loaded = Loaded(names)
    files_loading += 1
    try:
        loaded.run(path, is_script=is_watched)
    finally:
        files_loading -= 1

    def missing(name: str) -> None:
        raise loaded.failed.get(name) or AttributeError(f"module '{names['__name__']}' has no attribute '{name}'")

    if loaded.failed:
        failed.update(loaded.failed)
        names.setdefault("__getattr__", missing)


def first_cause(error: BaseException) -> BaseException:
    """The error that kept a name from being defined, in the place of the one for using that name."""
    quoted = str(error).split("'") if type(error) is NameError else []
    return failed.get(quoted[1], error) if len(quoted) > 2 else error
