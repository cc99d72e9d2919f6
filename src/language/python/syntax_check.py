"""Compiles a file and runs none of it: python -c THIS FILE. Runs on every version, 2.7 included."""

import sys

# The current folder holds a student's files, and nothing of theirs may run here.
sys.path[:] = [entry for entry in sys.path if entry]

import tokenize  # noqa: E402
import warnings  # noqa: E402

warnings.simplefilter("ignore")
path = sys.argv[1]
try:
    with open(path, "rb") as file:
        source = file.read()
    if b"\0" in source:
        raise SyntaxError("source code cannot contain null bytes")
    compile(source, path, "exec", dont_inherit=True)
    if hasattr(tokenize, "open"):
        # The interpreter refuses stray bytes even in a comment, where `compile` may not.
        with tokenize.open(path) as text:
            text.read()
except (SyntaxError, UnicodeError) as error:
    error.__traceback__ = None
    sys.excepthook(type(error), error, None)
    sys.exit(1)
except Exception:
    # It ran out of something, which says nothing of its syntax.
    pass
