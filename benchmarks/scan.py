"""How long `truegreen scan` takes, beside other checkers of diffs and as the repository grows.

    python -m venv peers && peers/bin/pip install checkwash==0.9.0 proctor-agent==0.2.0
    python benchmarks/scan.py --peers peers/bin [REPOSITORY...]

The changes are a small edit to one test, in repositories of several sizes, and the latest commits of each repository
that is named. The commands take turns, so that a busy machine slows them alike. Figures are milliseconds of processor
time, git's included, with the time on the clock in brackets.
"""

import argparse
import resource
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from common import TRUEGREEN, as_a_user, commit, filler, seconds

TEST = "from shop import charge\n\n\ndef test_large_order():\n    assert charge(10000) == 9000\n"
SOURCE = "def charge(cents):\n    return cents\n"


class Tool(NamedTuple):
    name: str
    command: list[str]
    codes: tuple[int, ...]


class Cost(NamedTuple):
    processor: float
    clock: float


def tools_in(peers: Path | None) -> list[Tool]:
    tools = [
        Tool("scan, two commits", [TRUEGREEN, "scan", "--base", "HEAD~1", "--head", "HEAD"], (0, 3, 4)),
        Tool("scan, working tree", [TRUEGREEN, "scan", "--base", "HEAD~1"], (0, 3, 4)),
    ]
    if peers:
        folder = peers.absolute()
        tools.append(Tool("checkwash, two commits", [str(folder / "checkwash"), "check", "HEAD~1..HEAD"], (0, 1)))
        tools.append(Tool("proctor-agent, working tree", [str(folder / "proctor"), "scan", "--base", "HEAD~1"], (0, 1)))
    return tools


def cost(tool: Tool, root: Path) -> Cost:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    clock = seconds(tool.command, root, codes=tool.codes)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Cost(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, clock)


def combined(rounds: list[list[Cost]], average: Callable[[list[float]], float] = statistics.median) -> list[Cost]:
    """One cost for each tool."""
    columns = zip(*rounds, strict=True)
    return [
        Cost(average([one.processor for one in column]), average([one.clock for one in column])) for column in columns
    ]


def costs(tools: list[Tool], root: Path, times: int) -> list[Cost]:
    return combined([[cost(tool, root) for tool in tools] for _ in range(times)])


def git(root: Path, *args: str | Path) -> str:
    return subprocess.run(["git", *args], cwd=root, check=True, capture_output=True, text=True).stdout


def small_edit(root: Path, files: int) -> Path:
    commit(root, {**filler(files), "shop.py": SOURCE, "tests/test_shop.py": TEST})
    commit(root, {"tests/test_shop.py": TEST.replace("9000", "10000")})
    git(root, "gc", "--quiet")
    return root


def latest_commits(repository: Path, clone: Path, count: int) -> Iterator[Path]:
    """The clone, with each commit checked out in turn."""
    git(Path(), "clone", "--quiet", "--shared", repository, clone)
    for name in git(clone, "rev-list", "--no-merges", "--min-parents=1", f"--max-count={count}", "HEAD").split():
        git(clone, "checkout", "--quiet", "--force", name)
        yield clone


def show(name: str, row: list[Cost]) -> None:
    cells = (f"{one.processor * 1000:.0f} ({one.clock * 1000:.0f})" for one in row)
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repositories", nargs="*", type=Path, metavar="REPOSITORY")
    parser.add_argument("--peers", type=Path, metavar="FOLDER", help="where checkwash and proctor are installed")
    parser.add_argument("--sizes", type=int, nargs="*", default=[1000, 50_000], help="files around the small edit")
    parser.add_argument("--times", type=int, default=9, help="runs of each command on the small edit (9)")
    parser.add_argument("--count", type=int, default=20, help="commits of each repository, each run once (20)")
    args = parser.parse_args()
    tools = tools_in(args.peers)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        as_a_user(folder)
        costs(tools, small_edit(folder / "warm-up", 0), 1)
        print(f"| change | {' | '.join(tool.name for tool in tools)} |\n{'| --- ' * (len(tools) + 1)}|")
        for size in args.sizes:
            show(f"one test among {size:,} files", costs(tools, small_edit(folder / f"size-{size}", size), args.times))
        everything = []
        for position, repository in enumerate(args.repositories):
            clones = latest_commits(repository, folder / f"clone-{position}", args.count)
            rounds = [costs(tools, clone, 1) for clone in clones]
            show(f"{repository}, median", combined(rounds))
            everything += rounds
        if everything:
            show(f"all {len(everything)} commits, median", combined(everything))
            show(f"all {len(everything)} commits, mean", combined(everything, statistics.mean))


if __name__ == "__main__":
    main()
