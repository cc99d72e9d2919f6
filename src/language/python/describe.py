"""Tells where this Python really is and what it reads. Runs on every version, 2.7 included."""

import sys

# The current folder may hold a student's files, and nothing of theirs may run here.
sys.path[:] = [entry for entry in sys.path if entry]

import site  # noqa: E402

print(sys.executable)
print(".".join(str(part) for part in sys.version_info[:2]))
print(getattr(getattr(sys, "implementation", None), "name", "") == "cpython")
print(site.USER_BASE or "")
base = getattr(sys, "base_prefix", sys.prefix)
for folder in [base + "/lib", base + "/bin"] + sys.path:
    print(folder)
