"""The spawner for a warm start: python -c THIS FILE [ARGUMENT...] SOCKET.

It compiles the program once, runs none of it, and forks for each case. The child must look
like `python FILE` in every way that can change a result. channel.rs describes the messages.
"""

from __future__ import annotations

import sys

# Until the program runs, no file of its own may be taken for a module of ours.
OWN_FOLDER_IS_SEARCHED = sys.path[:1] == [""]
if OWN_FOLDER_IS_SEARCHED:
    del sys.path[0]
AT_START = set(sys.modules)

import _ast  # noqa: E402
import _socket  # noqa: E402
import _thread  # noqa: E402
import atexit  # noqa: E402
import builtins  # noqa: E402
import gc  # noqa: E402
import io  # noqa: E402
import os  # noqa: E402
import resource  # noqa: E402, F401 (os.wait4 imports it on first use)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType
    from typing import Any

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


def first_imports(tree: Any) -> Iterator[str]:
    """The modules that the program imports before any code of its own can tell when that was done."""
    for statement in tree.body:
        if isinstance(statement, _ast.Import):
            yield from [alias.name for alias in statement.names]
        elif isinstance(statement, _ast.ImportFrom) and not statement.level:
            yield statement.module or ""
        elif not (isinstance(statement, _ast.Expr) and isinstance(statement.value, _ast.Constant)):
            return


def preload(tree: Any, folder: str) -> set[str]:
    """Imports what the program will. Returns what to forget: all, if its own files have such names."""
    for name in first_imports(tree):
        if name not in PRELOADED and name not in sys.modules and name not in sys.builtin_module_names:
            break
        if name in PRELOADED:
            __import__(name)
    own = {entry.partition(".")[0] for entry in os.listdir(folder)}
    added = set(sys.modules) - AT_START
    return added if own & {name.partition(".")[0] for name in added} else OURS - set(first_imports(tree))


def report(channel: _socket.socket, case: int) -> None:
    """keeper.rs has the same loop."""
    status, cpu, peak, told = None, 0.0, 0, False
    while True:
        try:
            pid, ending, usage = os.wait4(-1, 0 if status is None or told else os.WNOHANG)
        except ChildProcessError:
            channel.send(b"%d %d %d 1" % (status or 0, cpu * 1e6, peak))
            return
        if pid:
            cpu += usage[0] + usage[1]
            peak = max(peak, usage[2])
            status = ending if pid == case else status
        else:
            channel.send(b"%d %d %d 0" % (status or 0, cpu * 1e6, peak))
            told = True


def serve(channel: _socket.socket) -> list[str]:
    """Returns only in a child, with the arguments of its case."""
    for stream in (0, 1, 2):
        os.close(stream)
    space = _socket.CMSG_SPACE(12)
    gc.freeze()
    channel.send(b"warm")
    while True:
        # The streams arrive as the lowest free descriptors: 0, 1 and 2.
        request = channel.recvmsg(100000, space)[0]
        if not request:
            os._exit(0)
        case = os.fork()
        if not case:
            os.setsid()
            channel.close()
            return [os.fsdecode(word) for word in request.split(b"\0")[1:]]
        os.closerange(0, 3)
        report(channel, case)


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
    channel = _socket.socket(_socket.AF_UNIX, _socket.SOCK_SEQPACKET, 0, int(sys.argv.pop()))
    arguments = sys.argv[1:]
    path = os.path.join(os.getcwd(), arguments[0]) if sys.version_info >= (3, 9) else arguments[0]
    folder = os.path.dirname(os.path.realpath(path))
    # If anything here fails, the grader starts cold, and the interpreter says what is wrong.
    with open(path, "rb") as file:
        source = file.read()
    # The interpreter refuses stray bytes even in a comment, where `compile` may not.
    source.decode("utf-8")
    errors, warnings = sys.stderr, io.StringIO()
    sys.stderr = warnings
    code = compile(source, path, "exec", dont_inherit=True)
    warned = warnings.getvalue()
    tree = compile(source, path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    sys.stderr = errors
    names = names_in(code)
    if names & SEES_STACK:
        raise SystemExit("the program must start cold")
    shadowed = preload(tree, folder)
    del tree

    # Without this reference, our own globals would go with their module.
    ours = sys.modules["__main__"]
    program = type(sys)("__main__")
    loader = sys.modules["_frozen_importlib_external"].SourceFileLoader("__main__", path)
    vars(program).update(__loader__=loader, __builtins__=builtins, __file__=path, __cached__=None)
    # From 3.14 on, a module's annotations are made when they are asked for.
    if "__annotations__" in vars(ours):
        vars(program)["__annotations__"] = {}
    sys.modules["__main__"] = program
    hide_our_frames(3 if sys.version_info < (3, 12) else 2)
    namespace = vars(program)
    sys.argv = arguments
    has_finalizers()  # What this makes ready need not be made again in each child.

    arguments += serve(channel)
    for name in shadowed:
        del sys.modules[name]
    if OWN_FOLDER_IS_SEARCHED:
        sys.path.insert(0, folder)
    modules = len(sys.modules)
    vars(sys)["orig_argv"] = [sys.executable] + arguments
    if warned:
        errors.write(warned)
        errors.flush()
    status: object = 0
    try:
        exec(code, namespace)
    except SystemExit as stop:
        status = stop.code
    except BaseException as error:
        trace = error.__traceback__.tb_next if error.__traceback__ else None
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        status = 130 if isinstance(error, KeyboardInterrupt) else 1
    if (status is None or type(status) is int) and "__del__" not in names and not needs_shutdown(modules):
        os._exit(status & 0xFF if isinstance(status, int) else 0)
    gc.unfreeze()
    del ours
    raise SystemExit(status)


main()
