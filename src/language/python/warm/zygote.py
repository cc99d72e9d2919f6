"""The spawner for a warm start: python -c THIS MODULES [FILE [ARGUMENT...]] SOCKET.

It imports the program's first MODULES, and forks for each case. With a FILE, it compiles that once and runs none of it.
Without, each request names a file, which only the child reads. The child must look like `python FILE` in every way
that can change a result.
"""

from __future__ import annotations

import sys

# Until the program runs, no file of its own may be taken for a module of ours.
OWN_FOLDER_IS_SEARCHED = sys.path[:1] == [""]
if OWN_FOLDER_IS_SEARCHED:
    del sys.path[0]
    # The import above listed the folder, whose files may be yet to come.
    sys.path_importer_cache.clear()
AT_START = set(sys.modules)

import _thread  # noqa: E402
import atexit  # noqa: E402
import builtins  # noqa: E402
import gc  # noqa: E402
import io  # noqa: E402
import os  # noqa: E402

from forks import serve  # noqa: E402

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

OURS = set(sys.modules) - AT_START

# Importing these has no effect that a program can see, and leaves nothing to do at exit.
# `random` seeds itself again after a fork.
PRELOADED = frozenset(
    "abc argparse array ast bisect collections contextlib copy csv dataclasses datetime decimal enum fractions "
    "functools heapq itertools json math operator pathlib random re statistics string textwrap time traceback "
    "typing".split()
)
# A program that uses one of these can see our frames below its own, so it starts cold.
SEES_STACK = frozenset("_getframe f_back inspect print_stack format_stack extract_stack walk_stack".split())


def names_in(code: CodeType) -> set[str]:
    inner = [names_in(item) for item in code.co_consts if isinstance(item, type(code))]
    return set(code.co_names).union(*inner)


def preload(names: list[str]) -> None:
    for name in names:
        if name not in PRELOADED and name not in sys.modules and name not in sys.builtin_module_names:
            break
        if name in PRELOADED:
            __import__(name)


class Program:
    """A compiled program. If making one fails, it starts cold, and the interpreter says what is wrong."""

    def __init__(self, file: str, added: set[str]) -> None:
        self.path = os.path.join(os.getcwd(), file) if sys.version_info >= (3, 9) else file
        self.folder = os.path.dirname(os.path.realpath(self.path))
        with open(self.path, "rb", buffering=0) as opened:
            source = opened.read()
        # The interpreter refuses stray bytes even in a comment, where `compile` may not.
        source.decode("utf-8")
        errors, warnings = sys.stderr, io.StringIO()
        sys.stderr = warnings
        self.code = compile(source, self.path, "exec", dont_inherit=True)
        sys.stderr = errors
        self.warned = warnings.getvalue()
        self.names = names_in(self.code)
        if self.names & SEES_STACK:
            raise SystemExit("the program must start cold")
        self.shadows = any(entry.partition(".")[0] in added for entry in os.listdir(self.folder))


def hide_our_frames(count: int) -> None:
    """The program gets as much recursion as it would without the frames below it."""
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit
    set_limit(get_limit() + count)

    def getrecursionlimit() -> int:
        return get_limit() - count

    def setrecursionlimit(limit: int, /) -> None:
        set_limit(min(limit + count, 2**31 - 1) if 0 < limit < 2**31 else limit)

    sys.getrecursionlimit, sys.setrecursionlimit = getrecursionlimit, setrecursionlimit


def has_finalizers() -> bool:
    """In a child, only the objects made since the fork are listed. Files and generators count."""
    kinds = set(map(type, gc.get_objects()))
    return True in [hasattr(kind, "__del__") for kind in kinds]


def needs_shutdown(modules: int) -> bool:
    """Whether the interpreter's own, slow shutdown could still do something for the program."""
    if _thread._count() or len(sys.modules) != modules:
        return True
    atexit._run_exitfuncs()
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    except Exception:
        return True
    return has_finalizers()


def main() -> None:
    descriptor = int(sys.argv.pop())
    first_imports, arguments = sys.argv[1].split(","), sys.argv[2:]
    preload(first_imports)
    added = set(sys.modules) - AT_START
    packages = {name.partition(".")[0] for name in added}
    unasked = OURS - set(first_imports)
    known = Program(arguments[0], packages) if arguments else None
    # What the first compiling makes ready need not be made again in each child.
    compile("pass", "", "exec")

    # Without this reference, our own globals would go with their module.
    ours = sys.modules["__main__"]
    program = type(sys)("__main__")
    vars(program).update(__loader__=None, __builtins__=builtins, __file__=None, __cached__=None)
    # From 3.14 on, a module's annotations are made when they are asked for.
    if "__annotations__" in vars(ours):
        vars(program)["__annotations__"] = {}
    sys.modules["__main__"] = program
    hide_our_frames(3 if sys.version_info < (3, 12) else 2)
    namespace = vars(program)
    sys.argv = arguments
    loader = sys.modules["_frozen_importlib_external"].SourceFileLoader
    has_finalizers()  # As with compiling.

    arguments += serve(descriptor)
    try:
        own = known or Program(arguments[0], packages)
    except BaseException:
        os.execv(sys.executable, [sys.executable, *arguments])
    namespace.update(__loader__=loader("__main__", own.path), __file__=own.path)
    for name in added if own.shadows else unasked:
        del sys.modules[name]
    if OWN_FOLDER_IS_SEARCHED:
        sys.path.insert(0, own.folder)
    modules = len(sys.modules)
    vars(sys)["orig_argv"] = [sys.executable] + arguments
    if own.warned:
        sys.stderr.write(own.warned)
        sys.stderr.flush()
    status: object = 0
    try:
        exec(own.code, namespace)
    except SystemExit as stop:
        status = stop.code
    except BaseException as error:
        trace = error.__traceback__.tb_next if error.__traceback__ else None
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        status = 130 if isinstance(error, KeyboardInterrupt) else 1
    if (status is None or type(status) is int) and "__del__" not in own.names and not needs_shutdown(modules):
        os._exit(status & 0xFF if isinstance(status, int) else 0)
    gc.unfreeze()
    del ours
    raise SystemExit(status)


main()
