"""Does what coursework does, and must not be hurt by the sandbox."""

import asyncio
import getpass
import multiprocessing
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading

import installed_package
import second_module

if __name__ == "__main__":
    assert not os.path.exists("own.txt") and not os.listdir(tempfile.gettempdir()).count("left")
    assert "TEST_SECRET" not in os.environ
    open("own.txt", "w").close()
    shutil.copy2("own.txt", os.path.join(tempfile.gettempdir(), "left"))
    with tempfile.TemporaryDirectory() as folder:
        sqlite3.connect(folder + "/db").execute("create table t (x)")
    thread = threading.Thread(target=random.random)
    thread.start()
    thread.join()
    asyncio.run(asyncio.sleep(0))
    getpass.getuser()
    assert subprocess.check_output([sys.executable, "-c", "print(1)"]) == b"1\n"
    child = subprocess.Popen(["sleep", "30"])
    child.kill()
    child.wait()
    for method in "fork", "spawn", "forkserver":
        with multiprocessing.get_context(method).Pool(2) as pool:
            assert pool.map(abs, [-1, -2]) == [1, 2]
    print(second_module.FACTOR * installed_package.ONE * int(input()))
