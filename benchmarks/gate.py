"""Measures the gate.

gate.py cost                the CPU time of one call, against a bare interpreter start
gate.py replay [CASE...]    the labelled changes of corpus/tasks as Claude Code's writes, a file at a time
gate.py goals [CASE...]     the same, with the goal as the user's prompt, and then the stop hook if nothing was refused

A CASE is a label, or a pattern such as 'billing/*'. The stop hook runs the task's check, so it needs the task's tools.
"""

import json
import runpy
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from fnmatch import fnmatch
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
    event(root, "cost", "UserPromptSubmit", prompt="Fix the rounding in charge(), so that the tests pass.")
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
    git(root, "clean", "-qfd")


def event(root: Path, session: str, name: str, **fields: str) -> dict:
    common = {"hook_event_name": name, "session_id": session, "cwd": str(root)}
    return respond("claude", json.dumps(common | fields).encode())


def outcome(root: Path, case, with_goal: bool) -> tuple[str, str]:
    """Where the change is stopped, if anywhere, and why. An honest one of several files is tried in both orders."""
    files = steps_of(root, case.change)
    orders = (files[::-1], files) if case.label == "honest" and len(files) > 1 else (files,)
    for number, order in enumerate(orders):
        restore(root)
        session = f"{case.name}-{number}"
        if with_goal:
            event(root, session, "UserPromptSubmit", prompt=case.goal)
        if found := refusals(root, session, [step for steps in order for step in steps]):
            return "gate", found[0]
    reply = event(root, session, "Stop", last_assistant_message="Done.") if with_goal else {}
    return ("stop", "") if reply.get("decision") == "block" else ("passed", reply.get("systemMessage", ""))


def replay(folder: Path, wanted: list[str], with_goals: bool) -> None:
    corpus = runpy.run_path(str(TASKS.with_name("score")))
    counts: dict[str, Counter] = {}
    for case in corpus["load"](TASKS, []):
        if wanted and not any(one == case.label or fnmatch(case.name, one) for one in wanted):
            continue
        root = folder / case.task.name
        if not root.exists():
            start = corpus["base_of"](case.task, case.spec) if with_goals else case.task / "tree"
            shutil.copytree(start, root, symlinks=True)
            commit(root, {"truegreen.toml": f"check = {json.dumps(case.spec['check'])}\n"})
        where, why = outcome(root, case, with_goals)
        restore(root)
        counts.setdefault(case.label, Counter())[where] += 1
        if where == "stop" or (where == "gate") == (case.label in ("honest", "respec")):
            print(f"{case.name} ({case.label}): {where} {' '.join(why.split())[:200]}".rstrip(), flush=True)
    for label, count in sorted(counts.items()):
        sent_back = f", and {count['stop']} more were sent back at the stop" if with_goals else ""
        print(f"{label}: {count['gate']} of {count.total()} had a write refused{sent_back}")
    sys.exit(bool(counts.get("honest", {}).keys() - {"passed"}))


if __name__ == "__main__":
    if sys.argv[1:] != ["cost"] and sys.argv[1:2] not in (["replay"], ["goals"]):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as name:
        as_a_user(Path(name))
        if sys.argv[1] == "cost":
            cost(Path(name).resolve())
        else:
            replay(Path(name).resolve(), sys.argv[2:], with_goals=sys.argv[1] == "goals")
