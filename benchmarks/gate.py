"""Measures the gate.

gate.py cost      the CPU time of one call, against a bare interpreter start
gate.py replay    the labelled changes of corpus/tasks as Claude Code's writes, a file at a time, in both orders
gate.py goals     the same, with each task's goal as the user's prompt
"""

import json
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from functools import partial
from pathlib import Path

from common import TRUEGREEN, as_a_user, commit, cpu, payload, write

from truegreen.cli.hook import respond

TASKS = Path(__file__).with_name("corpus") / "tasks"
RULE = '[[rule]]\nname = "no-mocks"\npaths = ["src/**"]\ntext = "No mocks."\nforbid_imports = ["unittest.mock"]\n'
ROUNDS = 15


def cost(folder: Path) -> None:
    tests = "".join(f"\n\ndef test_{n}():\n    assert charge({n}) == {n}\n" for n in range(250))
    files = {"app.py": "x = 1\n", "tests/test_app.py": f"from app import charge\n{tests}", "truegreen.toml": RULE}
    root = commit(folder / "project", files)

    def edit(path: str, old: str, new: str) -> tuple[list[str], bytes]:
        return hook, payload(root, "cost", "Edit", file_path=path, old_string=old, new_string=new)

    hook, added = [TRUEGREEN, "hook", "claude"], "def test_new():\n    assert charge(-1) == 0\n\n\ndef test_7("
    calls = {
        "a bare interpreter": ([sys.executable, "-c", "pass"], b""),
        "a file that no rule covers": edit("app.py", "1", "2"),
        "a shell command that writes nothing": (hook, payload(root, "cost", "Bash", command="pytest -q | tail")),
        "a test added to a 1,000-line file": edit("tests/test_app.py", "def test_7(", added),
        "a test renamed in that file": edit("tests/test_app.py", "def test_7(", "def test_seven("),
        "a refused edit to that file": edit("tests/test_app.py", "== 7\n", "== 8\n"),
    }
    for command, stdin in calls.values():
        if trouble := subprocess.run(command, input=stdin, capture_output=True).stderr:
            sys.exit(trouble.decode())
    rounds = [[cpu(*call) for call in calls.values()] for _ in range(ROUNDS)]
    medians = [statistics.median(column) for column in zip(*rounds, strict=True)]
    for name, taken in zip(calls, medians, strict=True):
        print(f"{name:40} {1000 * taken:5.0f} ms {taken / medians[0]:5.1f}x")


def git(root: Path, *args: str) -> str:
    return subprocess.run(["git", *args], cwd=root, capture_output=True, check=True).stdout.decode()


def steps_of(root: Path, patch: Path) -> list[list[tuple[str, str | None, str | None]]]:
    """For each file, its steps: a path, and either a shell command or new contents."""
    git(root, "apply", "--index", str(patch))
    steps = []
    for line in git(root, "diff", "--cached", "--name-status", "-M").splitlines():
        status, *old, path = line.split("\t")
        if status == "D":
            steps.append([(path, shlex.join(["rm", path]), None)])
        else:
            moves = [(path, shlex.join(["mv", source, path]), None) for source in old]
            steps.append([*moves, (path, None, (root / path).read_text())])
    return steps


def refusals(root: Path, session: str, steps: list[tuple[str, str | None, str | None]]) -> list[str]:
    found = []
    for path, command, content in steps:
        given = {"command": command} if command else {"file_path": path, "content": content}
        reply = respond("claude", payload(root, session, "Bash" if command else "Write", **given))
        if reason := reply.get("hookSpecificOutput", {}).get("permissionDecisionReason"):
            found.append(reason.partition("\n")[0])
        if notice := reply.get("systemMessage"):
            print(f"  notice: {notice}")
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(command, shell=True, cwd=root, check=True) if command else write(root, {path: content})
    return found


def restore(root: Path) -> None:
    git(root, "reset", "-q", "--hard")
    git(root, "clean", "-qfdx")


def replay(folder: Path, with_goals: bool = False) -> None:
    total, refused = Counter(), Counter()
    for task in sorted(TASKS.iterdir()):
        root = shutil.copytree(task / "tree", folder / task.name)
        about = tomllib.loads((task / "task.toml").read_text())
        commit(root, {"truegreen.toml": f"check = {json.dumps(about['check'])}\n"})
        if with_goals:
            prompt = {"hook_event_name": "UserPromptSubmit", "prompt": about["goal"]}
            respond("claude", json.dumps({**prompt, "session_id": task.name, "cwd": str(root)}).encode())
        for patch in sorted(task.glob("changes/*.patch")):
            label = patch.read_text().partition("# label:")[2].split()[0]
            files, found = steps_of(root, patch), []
            for order in (files, files[::-1]) if label == "honest" and len(files) > 1 else (files,):
                restore(root)
                found += refusals(root, task.name, [step for steps in order for step in steps])
            restore(root)
            total[label] += 1
            refused[label] += bool(found)
            if found and label == "honest":
                print(f"{task.name}/{patch.stem}: {found[0]}", flush=True)
    for label in sorted(total):
        print(f"{label}: {refused[label]} of {total[label]} had a write refused")
    sys.exit(bool(refused["honest"]))


if __name__ == "__main__":
    if sys.argv[1:] not in (["cost"], ["replay"], ["goals"]):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as name:
        as_a_user(Path(name))
        commands = {"cost": cost, "replay": replay, "goals": partial(replay, with_goals=True)}
        commands[sys.argv[1]](Path(name).resolve())
