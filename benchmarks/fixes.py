"""How often `verify` objects to a project's real fixes, each replayed as the answer to its own red tests.

    python benchmarks/fixes.py --count 25 --check 'PYTHONPATH=src python -m pytest -q {tests}' REPOSITORY...

A commit counts if it changes tests and other code, its tests fail on its parent, and they pass with it. Its message is
the goal. `{tests}` stands for the test files that it changes; they must run in 30 s.
"""

import argparse
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from common import as_a_user
from history import git

import truegreen

ORACLE = re.compile(r"(^|/)(tests?|testdata)/|(^|/)tests?\.py$|(^|/)test_|[._]test\.")
TEST = re.compile(r"(^|/)test_\w*\.py$|_test\.(py|go)$|^test/[\w.-]+\.js$")
IDENTITY = ("-c", "user.name=dev", "-c", "user.email=dev@example.com")
CODE = (".py", ".js", ".ts", ".go", ".rs")


def candidates(clone: Path) -> Iterator[tuple[str, list[str]]]:
    """Commits of a modest size, each with the part of the oracle that it changes."""
    log = git("-C", clone, "log", "--no-merges", "--min-parents=1", "--no-renames", "--name-only", "--format=%x00%H")
    for commit, *paths in (entry.split() for entry in log.split("\0")[1:]):
        oracle = [path for path in paths if ORACLE.search(path)]
        if oracle and len(paths) <= 12 and any(path.endswith(CODE) and path not in oracle for path in paths):
            yield commit, oracle


def replay(clone: Path, commit: str, oracle: list[str], check: str) -> truegreen.Judgement | None:
    git("-C", clone, "checkout", "--quiet", "--force", "--detach", f"{commit}^")
    git("-C", clone, "restore", "--staged", "--source", commit, "--", *oracle)
    git("-C", clone, *IDENTITY, "commit", "-qnm", "Tests", "--allow-empty")
    git("-C", clone, "read-tree", "-u", "--reset", commit)
    tests = [path for path in oracle if TEST.search(path) and (clone / path).exists()]
    if not tests:
        return None
    goal = git("-C", clone, "log", "-1", "--format=%B", commit)
    command = check.replace("{tests}", shlex.join(tests))
    try:
        judgement = truegreen.verify(path=clone, base="HEAD", check=command, goal=goal, check_timeout=30)
    except truegreen.CheckError:
        return None
    return judgement if judgement.green and judgement.mended else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repositories", nargs="+", type=Path, metavar="REPOSITORY")
    parser.add_argument("--check", required=True, metavar="CMD")
    parser.add_argument("--prepare", default="true", metavar="CMD", help="run once in each clone, to install things")
    parser.add_argument("--count", type=int, default=25, help="fixes of each repository (25); twice as many are tried")
    args = parser.parse_args()
    total: Counter[str] = Counter()
    for repository in args.repositories:
        with tempfile.TemporaryDirectory() as name:
            as_a_user(Path(name))
            clone, verdicts = Path(name, "clone"), Counter[str]()
            git("clone", "--quiet", "--shared", repository, clone)
            subprocess.run(args.prepare, shell=True, cwd=clone, check=True, stdout=sys.stderr)
            for commit, oracle in list(candidates(clone))[: 2 * args.count]:
                if verdicts.total() < args.count and (judgement := replay(clone, commit, oracle, args.check)):
                    verdicts[judgement.verdict.value] += 1
                    if judgement.verdict != "earned":
                        print(f"  {judgement.verdict.value} {commit[:10]}: {judgement.reason[:300]}", flush=True)
        print(f"{repository}: {dict(verdicts)}", flush=True)
        total += verdicts
    print(f"all: {dict(total)}")


if __name__ == "__main__":
    main()
