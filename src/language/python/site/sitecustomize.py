"""Python imports this as it starts, where PYTHONPATH names its folder. It then gets out of sight."""

import os
import sys

if "GRADER_SKIP_SLEEP" in os.environ:
    __import__("grader_pauses")
if "GRADER_SEED" in os.environ:
    __import__("grader_seed")
if "GRADER_TRACE" in os.environ:
    __import__("grader_trace")

sys.path.remove(os.path.dirname(__file__))
ours = sys.modules.pop(__name__)
try:
    # The installation may have one of its own.
    __import__(__name__)
except ImportError:
    sys.modules[__name__] = ours
