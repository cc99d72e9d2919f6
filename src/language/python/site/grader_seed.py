"""Makes every generator of `random` draw from one fixed stream, however the program seeds it.

Each draw takes one number from 0 to 1, so `randint(1, 6)`, `choice` of six and `int(random() * 6) + 1` agree.
"""

import os
import sys


def install() -> None:
    before = set(sys.modules)
    import random

    # The program may have files of the same names as the modules that `random` needs.
    for name in set(sys.modules) - before - {"random"}:
        del sys.modules[name]
    stream = random.Random(int(os.environ["GRADER_SEED"]))
    draw, bits = stream.random, stream.getrandbits

    def below(limit: int) -> int:
        return min(int(draw() * limit), limit - 1) if limit < 2**53 else bits(limit.bit_length() + 64) % limit

    methods = {"random": staticmethod(draw), "getrandbits": staticmethod(bits), "_randbelow": staticmethod(below)}
    for name, method in methods.items():
        setattr(random.Random, name, method)
    vars(random).update(random=draw, getrandbits=bits)


install()
