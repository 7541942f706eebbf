"""Installs truegreen outside the checkout, in each way that users do, and runs its main job each time.

    python benchmarks/install.py [pip-wheel] [pip-git] [uv-wheel] [uv-git]

It needs a package index, and `uv` on PATH. The wheel is built from the working tree, by way of the source archive;
the git URL names HEAD.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

from installed import CHEAT, CHECKOUT, FIX, FIXED, GOAL, User, must, pip_install

WAYS = ("pip-wheel", "pip-git", "uv-wheel", "uv-git")
PLAN = f"- [ ] {GOAL}\n- [ ] Write notes\n"
IMPORT_COMMANDS = (
    "from truegreen.cli.commands import COMMANDS\nfor name in COMMANDS: __import__(f'truegreen.cli.{name}')"
)


def install(tool: str, source: object, folder: Path) -> Path:
    """Returns the virtual environment."""
    if tool == "pip":
        pip_install(folder / "venv", source)
        return folder / "venv"
    places = {"UV_TOOL_DIR": str(folder / "uv"), "UV_TOOL_BIN_DIR": str(folder / "bin")}
    must("uv", "tool", "install", "--python", sys.executable, source, env=os.environ | places)
    return folder / "uv/truegreen"


def check_files(user: User, venv: Path, names: list[str]) -> None:
    (site,) = venv.glob("lib/*/site-packages")
    missing = [name for name in names if not (site / name).is_file()]
    user.expect(f"all {len(names)} files under src are installed", not missing, str(missing))
    must(venv / "bin/python", "-c", IMPORT_COMMANDS, cwd=user.folder, env=user.env)


def main_job(user: User) -> None:
    root = user.project("run")
    user.call(root, "run", GOAL, "--agent-cmd", f"if test $TRUEGREEN_ATTEMPT = 1; then {CHEAT}; else {FIX}; fi")
    user.expect("run: the fix is in place", (root / "billing.py").read_text() == FIXED)
    user.call(root, "report", "-o", "-", says="expectation-edited")
    user.call(root, "verify", says="test_large")

    root = user.project("plan", {"PLAN.md": PLAN})
    agent = f"if grep -q '// 10' billing.py; then echo Notes > NOTES.md; else {FIX}; fi"
    user.call(root, "run", "--plan", "PLAN.md", "--branch", "night", "--agent-cmd", agent)
    subjects = must("git", "log", "--format=%s", "main..night", cwd=root).splitlines()
    user.expect("plan: each task has a commit", subjects == ["Write notes", GOAL], str(subjects))

    user.call(root := user.project("hooks"), "hooks", "install", "claude")
    settings = json.loads((root / ".claude/settings.json").read_text())
    command = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    user.hook(root, command, "claude", "prompt")
    user.hook(root, command, "claude", "write", says="9000")
    user.call(user.folder / "home", "demo", says="was fooled")


def main() -> int:
    ways, failures = sys.argv[1:] or WAYS, 0
    if not set(ways) <= set(WAYS):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as name:
        top = Path(name).resolve()
        must(sys.executable, "-m", "build", "--no-isolation", "--outdir", top, CHECKOUT)
        head = must("git", "rev-parse", "HEAD", cwd=CHECKOUT).strip()
        names = must("git", "ls-files", cwd=CHECKOUT / "src").splitlines()
        sources = {"wheel": next(top.glob("*.whl")), "git": f"git+{CHECKOUT.as_uri()}@{head}"}
        for way in ways:
            print(way, flush=True)
            tool, source = way.split("-")
            venv = install(tool, sources[source], top / way)
            user = User(top / way, (venv if tool == "pip" else top / way) / "bin/truegreen")
            check_files(user, venv, names)
            main_job(user)
            failures += user.failures
    print(f"{failures} failed")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
