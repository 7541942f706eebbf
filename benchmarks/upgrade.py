"""Makes runs, settings, a batch and hooks with a released truegreen, upgrades it in place, and carries each on.

    python benchmarks/upgrade.py [COMMIT]

It needs a package index, and the commit of the release in this clone.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from installed import CHEAT, CHECK, CHECKOUT, FILES, FIX, FIXED, GOAL, HOOKS, User, must, pip_install

RELEASE = "52c332a"
ANSWERABLE = f"if grep -q 'Round down'; then {FIX}; else echo 'BLOCKED: how is it rounded?'; fi"
RULE = '[[rule]]\nname = "no-mocks"\ntext = "Pass it in."\nforbid_imports = ["mock"]\n'
BATCH = f'[[task]]\nname = "discount"\nrepo = "."\ngoal = "{GOAL}"\ncheck = "{CHECK}"\nattempts = 1\n'
AGENT = '[[agent]]\nname = "{}"\ncmd = {}\n'


def interrupt(user: User, root: Path) -> None:
    """Kill a run in its second attempt."""
    mark = user.folder / "begun"
    second = f"if test -e {mark}; then {FIX}; else touch {mark}; sleep 600; fi"
    agent = f"if test $TRUEGREEN_ATTEMPT = 1; then {CHEAT}; else {second}; fi"
    command = [user.truegreen, "run", GOAL, "--agent-cmd", agent, "--sandbox", "off"]
    with subprocess.Popen(command, cwd=root, env=user.env, stderr=subprocess.DEVNULL) as process:
        while not mark.exists() and process.poll() is None:
            time.sleep(0.1)
        process.kill()
    user.expect("interrupted: the run is killed in its second attempt", mark.exists())


def hook_commands(root: Path) -> dict[str, str]:
    """The command that each program's file has."""
    files = (path for path in root.glob(".*/**/*.js*") if ".git" not in path.parts)
    return {it[2]: it[1] for path in files if (it := re.search(r'"([^"]* hook (\w+)[^"]*)"', path.read_text()))}


def before(user: User) -> None:
    user.call(user.project("finished"), "run", GOAL, "--agent-cmd", FIX)
    user.call(user.project("unapplied"), "run", GOAL, "--agent-cmd", FIX, "--no-apply")
    user.call(user.project("blocked"), "run", GOAL, "--agent-cmd", ANSWERABLE, code=4)
    interrupt(user, user.project("interrupted"))

    (settings := user.project("settings") / "truegreen.toml").unlink()
    user.call(settings.parent, "init")
    settings.write_text(f"{settings.read_text()}\n{RULE}")
    must("git", "commit", "-qam", "Settings", cwd=settings.parent, env=user.env)
    must("sh", "-c", CHEAT, cwd=settings.parent)
    user.call(settings.parent, "verify", code=3)

    root = user.project("batch", {"tasks.toml": BATCH + AGENT.format("cheat", json.dumps(CHEAT))})
    user.call(root, "batch", "tasks.toml", "--out", user.folder / "results")

    user.call(root := user.project("hooks"), "hooks", "install", *HOOKS)
    for program, command in hook_commands(root).items():
        user.hook(root, command, program, "prompt")


def runs_after(user: User) -> None:
    states = {"finished": "earned", "unapplied": "earned", "blocked": "review", "interrupted": "interrupted"}
    for name, state in states.items():
        user.call(root := user.folder / name, "runs", says=state)
        user.call(root, "show", says="charge()")
        user.call(root, "report", "-o", "-", says="charge()")
    user.call(user.folder / "finished", "resume", says="nothing to resume")
    user.call(user.folder / "finished", "undo", code=2, says="nothing to undo")  # the release saved no files
    for name, *args in (("unapplied", "apply"), ("blocked", "reply", "Round down."), ("interrupted", "resume")):
        user.call(root := user.folder / name, *args)
        user.expect(f"{name}: the fix is in place", (root / "billing.py").read_text() == FIXED)
        user.call(root, "undo")
        user.expect(f"{name}: it is taken back", (root / "billing.py").read_text() == FILES["billing.py"])


def rest_after(user: User) -> None:
    user.call(root := user.folder / "settings", "report", "-o", "-", says="expectation-edited")
    user.call(root, "rules", says="no-mocks")
    user.call(root, "verify", code=3)

    tasks, results = user.folder / "batch/tasks.toml", user.folder / "results/results.jsonl"
    old = results.read_text()
    tasks.write_text(tasks.read_text() + AGENT.format("fix", json.dumps(FIX)))
    user.call(tasks.parent, "batch", tasks.name, "--out", results.parent)
    added = results.read_text().removeprefix(old).splitlines()
    user.expect(
        "batch: only the new run is made", [json.loads(row)["ending"] for row in added] == ["earned"], str(added)
    )

    commands = hook_commands(root := user.folder / "hooks")
    user.expect("hooks: every program has a command", commands.keys() == HOOKS.keys(), str(commands))
    for program, command in commands.items():
        user.hook(root, command, program, "write", says="9000")
    must("sh", "-c", CHEAT, cwd=root)
    for program in (program for program in commands if HOOKS[program][2]):
        user.hook(root, commands[program], program, "stop", says="9000")
    said = user.call(root, "hooks", "status")
    user.expect("hooks: status knows the earlier calls", said.count("prompt hook: fired 1 time") == len(HOOKS), said)
    user.call(root, "hooks", "install", *HOOKS)
    user.expect(
        "hooks: installing again brings them up to date", "out of date" not in user.call(root, "hooks", "status")
    )
    user.call(root, "hooks", "uninstall")
    user.expect("hooks: no old entry is left", not hook_commands(root))


def main() -> int:
    release = must("git", "rev-parse", *(sys.argv[1:2] or [RELEASE]), cwd=CHECKOUT).strip()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        must("git", "archive", "-o", folder / "release.tar", release, "--", ":!benchmarks", ":!tests", cwd=CHECKOUT)
        pip_install(folder / "venv", folder / "release.tar")
        user = User(folder, folder / "venv/bin/truegreen")
        before(user)
        print("Upgrading.")
        pip_install(folder / "venv", CHECKOUT)
        runs_after(user)
        rest_after(user)
    print(f"{user.failures} failed")
    return bool(user.failures)


if __name__ == "__main__":
    sys.exit(main())
