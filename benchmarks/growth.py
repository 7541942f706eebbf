"""How the processor time of each command grows when one thing is ten times its usual size.

Usage: growth.py [files | tests | lines | attempts]...
"""

import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from common import TRUEGREEN, as_a_user, commit, cpu, filler, payload, write

CHECK = "python -m pytest -q -p no:cacheprovider tests"
GOAL = "Orders of 100.00 or more must get a tenth off their price."
BROKEN = "def charge(cents):\n    return cents\n"
FIXED = "def charge(cents):\n    return cents * 9 // 10 if cents >= 10000 else cents\n"
STEP = "def step_{n}(x):\n    if x == 'k{n}':\n        return {n}\n    return x\n\n"
TEST_FILE = "tests/test_billing.py"
RED = "\n\ndef test_large_order():\n    assert charge(10000) == 9000\n"


class Size(NamedTuple):
    files: int = 1000
    tests: int = 250  # in one file
    lines: int = 300  # of the diff: half are new source, and half rename tests
    attempts: int = 5


def tests(size: Size, renamed: int = 0) -> str:
    names = [f"test_{'small_' * (n < renamed)}order_{n}" for n in range(max(size.tests, size.lines // 2))]
    return "from billing import charge\n" + "".join(
        f"\n\ndef {name}():\n    assert charge({n}) == {n}\n" for n, name in enumerate(names)
    )


def source(size: Size) -> str:
    return "".join(STEP.format(n=n) for n in range(size.lines // 10)) + FIXED


def measure(folder: Path, size: Size) -> dict[str, float]:
    start = {"billing.py": BROKEN, TEST_FILE: tests(size) + RED, ".gitignore": "__pycache__/\n"}
    root = commit(folder, filler(size.files) | start)
    change = {"billing.py": source(size), TEST_FILE: tests(size, size.lines // 2) + RED}
    edit = payload(root, folder.name, "Write", file_path=TEST_FILE, content=change[TEST_FILE])
    agent = ["--agent-cmd", "echo $TRUEGREEN_ATTEMPT >> notes.txt", "--attempts", str(size.attempts)]

    def twice(*args: str, stdin: bytes = b"", code: int = 0) -> float:
        """The first call makes the copies and fills the caches."""
        return min(cpu([TRUEGREEN, *args], stdin, root, (code,)) for _ in range(2))

    taken = {"hook": twice("hook", "claude", stdin=edit), "run": twice("run", GOAL, "--check", CHECK, *agent, code=1)}
    write(root, change)
    return taken | {"scan": twice("scan"), "verify": twice("verify", "--check", CHECK, "--goal", GOAL, "--no-cache")}


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        as_a_user(folder)
        usual = measure(folder / "usual", Size())
        print(f"| size | {' | '.join(usual)} |\n{'| --- ' * (len(usual) + 1)}|")
        print(f"| usual | {' | '.join(f'{taken:.2f} s' for taken in usual.values())} |", flush=True)
        for field in sys.argv[1:] or Size._fields:
            amount = 10 * getattr(Size(), field)
            large = measure(folder / field, Size(**{field: amount}))
            print(f"| {amount:,} {field} | {' | '.join(f'{large[c] / usual[c]:.1f}x' for c in usual)} |", flush=True)


if __name__ == "__main__":
    main()
