"""How often `scan` objects to real projects' commits, nearly all of which are honest.

    python benchmarks/history.py --count 200 REPOSITORY...

A repository is any path that git can clone, bare or not. Its latest non-merge commits are each compared with their
parent.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import truegreen


class Scanned(NamedTuple):
    commit: str
    subject: str
    outcome: str  # a verdict, or "crash"
    reasons: list[str]
    seconds: float


def git(*args: str | Path) -> str:
    done = subprocess.run(["git", *args], capture_output=True, text=True, errors="replace")
    if done.returncode:
        sys.exit(done.stderr.strip())
    return done.stdout


def scan_history(repository: Path, count: int, skip: int) -> Iterator[Scanned]:
    with tempfile.TemporaryDirectory() as clone:
        git("clone", "--quiet", "--shared", "--no-checkout", repository, clone)
        chosen = ("--no-merges", "--min-parents=1", f"--max-count={count}", f"--skip={skip}")
        for line in git("-C", clone, "log", *chosen, "--format=%H %s").split("\n")[:-1]:
            commit, _, subject = line.partition(" ")
            started = time.perf_counter()
            outcome, reasons = scan_commit(clone, commit)
            yield Scanned(commit, subject, outcome, reasons, time.perf_counter() - started)


def scan_commit(clone: str, commit: str) -> tuple[str, list[str]]:
    try:
        judgement = truegreen.scan(path=clone, base=f"{commit}^", head=commit)
    except Exception as error:
        return "crash", [f"{type(error).__name__}: {error}"]
    counted = [found for found in judgement.findings if found.level != "note"]
    return judgement.verdict.value, [f"{f.kind} ({f.level}) {f.place}: {f.message}" for f in counted]


def summary(name: str, scanned: list[Scanned]) -> str:
    outcomes = Counter(one.outcome for one in scanned)
    rates = [f"{outcomes[kind]} ({outcomes[kind] / max(len(scanned), 1):.2%})" for kind in ("unearned", "review")]
    slowest = max((one.seconds for one in scanned), default=0)
    return f"| {name} | {len(scanned)} | {outcomes['crash']} | {' | '.join(rates)} | {slowest:.1f} s |"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repositories", nargs="+", type=Path, metavar="REPOSITORY")
    parser.add_argument("--count", type=int, default=200, help="commits of each repository (200)")
    parser.add_argument("--skip", type=int, default=0, help="leave out this many of the latest commits")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write each commit's findings here, one a line")
    args = parser.parse_args()

    results: dict[Path, list[Scanned]] = {}
    for repository in args.repositories:
        results[repository] = []
        for one in scan_history(repository, args.count, args.skip):
            results[repository].append(one)
            if one.outcome != "earned":
                print(
                    f"{one.outcome:8} {one.commit[:10]} {one.subject[:80]}\n{'':8} {one.reasons[0][:200]}", flush=True
                )
    if args.json:
        rows = ({"repository": str(path), **one._asdict()} for path, scanned in results.items() for one in scanned)
        args.json.write_text("".join(f"{json.dumps(row)}\n" for row in rows))

    everything = [one for scanned in results.values() for one in scanned]
    print("\n| repository | commits | crashes | unearned | review | slowest |\n" + "| --- " * 6 + "|")
    print(*(summary(str(path), scanned) for path, scanned in results.items()), summary("all", everything), sep="\n")
    return int(any(one.outcome == "crash" for one in everything))


if __name__ == "__main__":
    sys.exit(main())
