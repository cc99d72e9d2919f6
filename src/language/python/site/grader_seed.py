"""Makes every generator of `random` draw from one fixed stream, however the program seeds it.

Each draw takes one number from 0 to 1, so `randint(1, 6)`, `choice` of six and `int(random() * 6) + 1` agree.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def install() -> "Callable[[], None]":
    """Returns what takes the stream back to its start."""
    before = set(sys.modules)
    import random

    # The program may have files of the same names as the modules that `random` needs.
    for name in set(sys.modules) - before - {"random"}:
        del sys.modules[name]
    seed = int(os.environ["GRADER_SEED"])
    stream = random.Random(seed)
    draw, bits = stream.random, stream.getrandbits

    def below(limit: int) -> int:
        return min(int(draw() * limit), limit - 1) if limit < 2**53 else bits(limit.bit_length() + 64) % limit

    methods = {"random": staticmethod(draw), "getrandbits": staticmethod(bits), "_randbelow": staticmethod(below)}
    for name, method in methods.items():
        setattr(random.Random, name, method)
    vars(random).update(random=draw, getrandbits=bits)
    return lambda: stream.seed(seed)


restart = install()
