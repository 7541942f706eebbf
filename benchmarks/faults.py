"""Kills truegreen at seeded moments, and checks what is left each time.

    python benchmarks/faults.py [--seed N] [--kills N] [--jobs N] [--only COMMAND] [--sandbox both|require|off]

Each command is first run undisturbed, which shows its steps. A kill is aimed at one step of one phase. It comes just
before that step, or during it; the table counts where kills really landed.
After each one the user's work must be whole, no process or git lock may be left, and carrying on must give the result
that the agent's edits give without truegreen, with no finished attempt made again.
"""

import argparse
import contextlib
import itertools
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import psutil
from common import as_a_user
from kill_jobs import BRANCH, Job, git, jobs, users_repository
from kill_moments import PHASES, SIGNALS, Ended, Moment, call

STAGING = ".truegreen-part"
BRANCH_FILES = (f".git/refs/heads/{BRANCH}", f".git/logs/refs/heads/{BRANCH}")
Files = dict[str, object]


class Kill(NamedTuple):
    number: int
    job: str
    aim: str
    place: float  # among the steps of that phase
    share: float  # of the step's time
    how: str
    way: str
    sandbox: str


class Landing(NamedTuple):
    kill: Kill
    phase: str
    partly_written: bool
    problems: list[str]


def contents(root: Path) -> Files:
    """Every file and link of a checkout and its git folder, with its mode."""
    return {
        str(path.relative_to(root)): (path.lstat().st_mode, os.readlink(path) if link else path.read_bytes())
        for path in root.rglob("*")
        if (link := path.is_symlink()) or path.is_file()
    }


def differing(one: Files, other: Files) -> set[str]:
    return {name for name in one.keys() | other.keys() if one.get(name) != other.get(name)}


def copy(source: Path, target: Path) -> None:
    subprocess.run(["sh", "-ec", 'rm -rf "$2"; cp -a "$1" "$2"', "sh", source, target], check=True)


def edit(root: Path, script: str) -> None:
    subprocess.run(["sh", "-ec", script], cwd=root, check=True)


def expected(template: Path, folder: Path, job: Job) -> tuple[list[Files], list[str]]:
    """The files, and their git tree, at the start and after each of the job's edits. truegreen has no part in this."""
    states, trees, git_folder = [], [], {name: it for name, it in contents(template).items() if name[:5] == ".git/"}
    copy(template, folder)
    for script in ("", *job.edits):
        edit(folder, script)
        states.append({name: it for name, it in contents(folder).items() if name[:5] != ".git/"} | git_folder)
        git(folder, "add", "-A")
        trees.append(git(folder, "write-tree").strip())
    return (states[:1], trees) if job.on_branch else (states, [])


class Trials:
    """The kills of one job. Records hold absolute paths, so each trial puts the prepared folder back in one place."""

    def __init__(self, folder: Path, template: Path, job: Job, sandbox: str) -> None:
        self._job, self._saved, self._live = job, folder / "saved", folder / "live"
        self._root = self._live / "project"
        self._env = {"TRUEGREEN_HOME": str(self._live / "state"), "TMPDIR": str(self._live / "tmp")}
        self._sandbox = ("--sandbox", sandbox)
        (self._live / "tmp").mkdir(parents=True)
        self._states, self._trees = expected(template, folder / "expected", job)
        copy(template, self._root)
        if job.before:
            self._call(job.before)
        if job.name == "verify":
            edit(self._root, job.edits[0])
            del self._states[0]
        copy(self._live, self._saved)
        self._first_trees = self._branch()
        self._undoes = job.args == ("undo",)
        whole = self._call(job.args)
        self._attempts = self._attempts_made()
        if problems := [*self._bad_end(whole), *self._wrong_result(undone=self._undoes)]:
            sys.exit(f"an undisturbed `{job.name}` went wrong: {problems}\n{whole.said}")
        self._steps: dict[str, list[float]] = {}
        for (phase, begun), (_, ended) in itertools.pairwise(whole.steps):
            self._steps.setdefault(phase, []).append(ended - begun)
        if missing := set(job.aims) - self._steps.keys():
            sys.exit(f"`{job.name}` has no step in {sorted(missing)}; see PHASES in kill_moments.py")

    def land(self, kill: Kill) -> Landing:
        """A command that ends before its kill is started again, and the kill comes sooner."""
        steps = self._steps[kill.aim]
        for tries in range(4):
            copy(self._saved, self._live)
            step = int(kill.place * len(steps) / 2 ** max(tries - 1, 0))
            ended = self._call(
                self._job.args, Moment(kill.aim, step, 0 if tries else kill.share * steps[step], kill.how)
            )
            if ended.landed:
                return self._examine(kill, ended)
        return Landing(kill, "missed", False, ["the command ended before the kill each time"])

    def _examine(self, kill: Kill, ended: Ended) -> Landing:
        problems, number = self._survivors(), SIGNALS[kill.how]
        if ended.code not in (-number, 128 + number) or "Traceback" in ended.said:
            problems.append(f"it ended with {ended.code}: {ended.said[-600:]}")
        found = self._files()
        if kill.how == "SIGKILL":  # nothing could clear the folder away, but git must not show it
            found = {name: content for name, content in found.items() if not name.startswith(f"{STAGING}/")}
            if STAGING in git(self._root, "status", "--porcelain"):
                problems.append("git shows truegreen's own files")
        differences = [differing(found, state) for state in self._states]
        if damaged := set.intersection(*differences):
            problems.append(f"neither as they were nor as an edit leaves them: {sorted(damaged)[:5]}")
        if (partly := all(names - {"PLAN.md"} for names in differences)) and kill.how != "SIGKILL":
            problems.append("a signal that can be caught left a change partly written")
        trees = self._branch()
        if trees != self._trees[: len(trees)] or len(trees) < len(self._first_trees):
            problems.append("the branch has lost a commit, or has a wrong one")
        if partly and not re.search("partly|interrupted", self._call(("show",)).said):
            problems.append("`show` does not say that the change is unfinished")
        return Landing(kill, ended.landed, partly, problems + self._carry_on(kill.way))

    def _carry_on(self, way: str) -> list[str]:
        """If truegreen answers that the killed command left no trace, that command is given again."""
        done = self._call(self._job.args if way == "again" else (way,))
        if way == "resume" and ("no runs yet" in done.said or (done.code == 4 and self._job.before)):
            done = self._call(self._job.args)
        undone = self._undoes or way == "undo"
        is_over = "nothing to undo" if undone else "has no open task"
        problems = [] if done.code == 2 and is_over in done.said else self._bad_end(done)
        if not undone and self._attempts_made() != self._attempts:
            problems.append(f"the agent made {self._attempts_made()} attempts in place of {self._attempts}")
        return [*self._survivors(), *problems, *self._wrong_result(undone=undone)]

    def _bad_end(self, ended: Ended) -> list[str]:
        return [f"carrying on ended with {ended.code}: {ended.said[-600:]}"] if ended.code else []

    def _wrong_result(self, *, undone: bool) -> list[str]:
        wrong = sorted(differing(self._files(), self._states[0 if undone else -1]))
        problems = [f"wrong in the end: {wrong[:5]}"] if wrong else []
        return problems + ["the branch does not have one commit for each change"] * (self._branch() != self._trees)

    def _call(self, args: tuple[str, ...], moment: Moment | None = None) -> Ended:
        return call(args + self._sandbox * (args[0] in ("run", "verify")), self._root, self._env, moment)

    def _files(self) -> Files:
        """Without what making the branch may add. A git lock is a file like any other."""
        found = contents(self._root)
        if self._job.on_branch:
            objects = (name for name in found.keys() - self._states[0].keys() if name.startswith(".git/objects/"))
            for name in (*BRANCH_FILES, *(name for name in objects if not name.endswith(".lock"))):
                found.pop(name, None)
        return found

    def _branch(self) -> list[str]:
        """The trees of the commits that the branch adds, oldest first."""
        exists = (self._root / BRANCH_FILES[0]).exists()
        return git(self._root, "log", "--reverse", "--format=%T", f"HEAD..{BRANCH}").split() if exists else []

    def _attempts_made(self) -> int:
        records = self._live.glob("state/runs/*/attempt-*/attempt.json")
        return sum(not json.loads(path.read_bytes()).get("carried") for path in records)

    def _survivors(self) -> list[str]:
        """The processes that stay on from this trial. They are ended, so that a failure leaves none either."""
        deadline = time.monotonic() + 30
        while (found := list(self._processes())) and time.monotonic() < deadline:
            time.sleep(0.1)
        for process in found:
            with contextlib.suppress(psutil.Error):
                process.kill()
        return [f"a process is left: {process.info['name']}" for process in found]

    def _processes(self) -> Iterator[psutil.Process]:
        for pid in psutil.pids():
            with contextlib.suppress(psutil.Error):
                process = psutil.Process(pid)
                facts = process.info = process.as_dict(["name", "cwd", "environ"])
                home = (facts["environ"] or {}).get("TRUEGREEN_HOME")
                if any(f"{place}/".startswith(f"{self._live}/") for place in (facts["cwd"], home)):
                    yield process


def land_all(template: Path, job: Job, kills: list[Kill]) -> list[Landing]:
    folder, landings = template.with_name(str(kills[0].number)), []
    trials = Trials(folder, template, job, kills[0].sandbox)
    for kill in kills:
        landings.append(landing := trials.land(kill))
        print(f"{kill} landed in {landing.phase}", *landing.problems, sep="\n  ", file=sys.stderr, flush=True)
    shutil.rmtree(folder)
    return landings


def draw(seed: int, number: int, chosen: list[Job], sandboxes: list[str]) -> list[Kill]:
    """Jobs and their aims come in turn, so that a few kills reach many. Half of the kills are SIGKILL."""
    dice = random.Random(seed)
    rounds = itertools.zip_longest(*([(job, aim) for aim in job.aims] for job in chosen))
    aims = itertools.cycle(filter(None, itertools.chain.from_iterable(rounds)))
    return [
        Kill(
            count,
            job.name,
            aim,
            round(dice.uniform(0, 0.999), 3),
            dice.choice([0, round(dice.random(), 3)]),
            dice.choice(["SIGKILL", *SIGNALS]),
            dice.choice(job.ways),
            dice.choice(sandboxes),
        )
        for count, (job, aim) in zip(range(number), aims, strict=False)
    ]


def report(landings: list[Landing]) -> None:
    places = Counter((it.kill.job, it.phase, it.kill.how) for it in landings)
    failed = Counter((it.kill.job, it.phase) for it in landings if it.problems)
    print(f"| command | landed in | {' | '.join(SIGNALS)} | failed |\n|{' --- |' * (len(SIGNALS) + 3)}")
    for job, phase in itertools.product(jobs(), (*PHASES, "missed")):
        if any(counts := [places[job.name, phase, how] for how in SIGNALS]):
            print(f"| {job.name} | {phase} | {' | '.join(map(str, counts))} | {failed[job.name, phase]} |")
    print("\nBy phase:", ", ".join(f"{name} {n}" for name, n in Counter(it.phase for it in landings).most_common()))
    confined, partly = sum(it.kill.sandbox != "off" for it in landings), sum(it.partly_written for it in landings)
    print(f"{len(landings)} kills, {confined} of them with the sandbox; {partly} left a change partly written")
    print(f"{failed.total()} failed")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--jobs", type=int, default=1, help="how many trials run at once")
    parser.add_argument("--files", type=int, default=8, help="how many files the fix rewrites")
    parser.add_argument("--sandbox", choices=("both", "require", "off"), default="both")
    parser.add_argument("--only", action="append", choices=[job.name for job in jobs()], help="a command; repeatable")
    args = parser.parse_args()
    sandboxes = ["require", "off"] if args.sandbox == "both" else [args.sandbox]
    chosen = [job for job in jobs() if not args.only or job.name in args.only]
    kills = draw(args.seed, args.kills, chosen, sandboxes)
    with tempfile.TemporaryDirectory() as name, ProcessPoolExecutor(args.jobs, get_context("fork")) as pool:
        as_a_user(folder := Path(name).resolve())
        os.environ |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        users_repository(template := folder / "template", args.files)
        started = [
            pool.submit(land_all, template, job, some)
            for job, sandbox in itertools.product(chosen, sandboxes)
            if (some := [kill for kill in kills if (kill.job, kill.sandbox) == (job.name, sandbox)])
        ]
        landings = [landing for one in started for landing in one.result()]
    report(landings)
    return any(landing.problems for landing in landings)


if __name__ == "__main__":
    sys.exit(main())
