"""Runs unittest and pytest files in one process, and the submission in another.

`runner` is the tests' process and `subject` the submission's. The grader carries their messages.
"""

import builtins
from os.path import dirname

# The folder of all our own files.
OUR_FOLDER = dirname(dirname(__file__))
# A test may patch a built-in, and our own code must not notice. Our modules take these as theirs.
BUILT_INS = dict(vars(builtins))
