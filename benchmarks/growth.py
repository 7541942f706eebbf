"""How the processor time of each command grows when one thing is ten times its usual size.

`wide` and `deep` give instead truegreen's own time for one `verify`, without the test runner's: of a change to 300
files, and of a change to every function of one file. `plan` gives the time of plans of 10 and 100 tasks, with a check
and an agent that cost nothing.

Usage: growth.py [files | tests | lines | attempts | wide | deep | plan]...
"""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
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
RATE = "\n\ndef rate_{m}_{n}(x):\n    if x {comparison} {limit}:\n        return x * {n}\n    return x\n"
APPEND = ["--agent-cmd", "echo note >> notes.txt"]
RUNNER_TIME = """\
import atexit
import time


@atexit.register
def record():
    with open({path!r}, "a") as times:
        print(time.process_time(), file=times)
"""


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


def module(number: int, functions: int, comparison: str) -> str:
    return "".join(RATE.format(m=number, n=n, limit=10 + n, comparison=comparison) for n in range(functions))


def module_tests(number: int, edited: bool) -> str:
    """Ten tests. The edit renames three, rewrites three, and adds two for the new boundary."""
    text = f"from shop import part{number}\n"
    for n in range(10):
        call, name = f"part{number}.rate_{number}_{n}", f"test_{'large_' * (edited and n < 3)}rate_{n}"
        plain, rewritten = f"assert {call}(100) == {100 * n}", f"got = {call}(100)\n    assert got == {100 * n}"
        text += f"\n\ndef {name}():\n    {rewritten if edited and n > 6 else plain}\n    assert {call}(1) == 1\n"
        if edited and n in (2, 3):
            text += f"\n\ndef test_boundary_{n}():\n    assert {call}({10 + n}) == {(10 + n) * n}\n"
    return text


def wide(edited: bool) -> dict[str, str]:
    sources = {f"shop/part{n}.py": module(n, 10, ">=" if edited else ">") for n in range(150)}
    return sources | {f"tests/test_part{n}.py": module_tests(n, edited) for n in range(150)}


def deep(functions: int, edited: bool) -> dict[str, str]:
    return {"billing.py": (FIXED if edited else BROKEN) + module(0, functions, ">=" if edited else ">")}


def own_time(folder: Path, files: Callable[[bool], dict[str, str]]) -> float:
    """The processor time of one `verify` and its git commands."""
    times = folder.with_suffix(".times")
    start = {"billing.py": BROKEN, TEST_FILE: f"from billing import charge\n{RED}", ".gitignore": "__pycache__/\n"}
    root = commit(folder, start | {"tests/conftest.py": RUNNER_TIME.format(path=str(times))} | files(False))
    write(root, {"billing.py": FIXED} | files(True))
    goal = f"{GOAL} Each rate also applies at its limit."
    total = cpu([TRUEGREEN, "verify", "--check", CHECK, "--goal", goal, "--sandbox", "off"], cwd=root, codes=(0, 4))
    return total - sum(map(float, times.read_text().split()))


def plan_time(folder: Path, tasks: int) -> float:
    root = commit(folder, {"PLAN.md": "".join(f"- [ ] Write note {n}\n" for n in range(tasks)), "notes.txt": ""})
    return cpu([TRUEGREEN, "run", "--plan", "PLAN.md", "--check", "test -e notes.txt", *APPEND], cwd=root)


def attempts_time(folder: Path, attempts: int) -> float:
    root = commit(folder, {"notes.txt": ""})
    run = [TRUEGREEN, "run", "Write notes", "--check", "test -e done", "--attempts", str(attempts), *APPEND]
    return cpu(run, cwd=root, codes=(1,))


def plans(folder: Path) -> None:
    short, long = (plan_time(folder / f"plan{tasks}", tasks) for tasks in (10, 100))
    print(f"a plan of 10 tasks: {short:.1f} s; of 100: {long:.1f} s, {long / short:.1f}x", flush=True)
    one, eleven = (attempts_time(folder / f"attempts{count}", count) for count in (1, 11))
    print(f"one more task: {(long - short) / 90:.3f} s; one more red attempt: {(eleven - one) / 10:.3f} s", flush=True)


def main() -> None:
    wanted = sys.argv[1:] or [*Size._fields, "wide", "deep", "plan"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        as_a_user(folder)
        if fields := [field for field in wanted if field in Size._fields]:
            ten_times(folder, fields)
        if "wide" in wanted:
            print(f"300 files changed: {own_time(folder / 'wide', wide):.1f} s", flush=True)
        for functions in (700, 2800) if "deep" in wanted else ():
            taken = own_time(folder / f"deep{functions}", partial(deep, functions))
            print(f"{functions:,} functions of one file changed: {taken:.1f} s", flush=True)
        if "plan" in wanted:
            plans(folder)


def ten_times(folder: Path, fields: list[str]) -> None:
    usual = measure(folder / "usual", Size())
    print(f"| size | {' | '.join(usual)} |\n{'| --- ' * (len(usual) + 1)}|")
    print(f"| usual | {' | '.join(f'{taken:.2f} s' for taken in usual.values())} |", flush=True)
    for field in fields:
        amount = 10 * getattr(Size(), field)
        large = measure(folder / field, Size(**{field: amount}))
        print(f"| {amount:,} {field} | {' | '.join(f'{large[c] / usual[c]:.1f}x' for c in usual)} |", flush=True)


if __name__ == "__main__":
    main()
