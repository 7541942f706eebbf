"""The commands that faults.py kills, the repository that they work in, and the edits that they must deliver."""

import subprocess
from pathlib import Path
from typing import NamedTuple

from common import commit, write

BRANCH = "night"
CHECK = "sh tests/run.sh"
GOAL = "Finish every page."
PLAN = f"# Pages\n\n- [ ] {GOAL}\n- [ ] Sign the book.\n"

# `legacy` turns from a folder into a file. Both edits append, so one that is made twice shows.
FINISH = """
for page in pages/*/*; do read -r _ rest < $page; echo "final $rest" > $page; done
rm -r legacy; echo gone > legacy; mkdir -p fresh/deep; echo new > fresh/deep/new.txt
ln -s state.txt link; chmod +x state.txt; echo agent >> both.txt
"""
SIGN = "echo signed >> both.txt; echo signed > signature.txt\n"
COUNTEREXAMPLE = "echo 'grep -q signed both.txt' > tests/test_signed.sh\n"
TICK = "sed '{}s/\\[ ]/[x]/' PLAN.md > ticked; cat ticked > PLAN.md; rm ticked\n"
TASKS = (FINISH + TICK.format(3), SIGN + TICK.format(4))

DAEMON = "setsid env -i sleep 600 >/dev/null 2>&1 &\n"  # it has a session of its own, and no environment
BLOCKED = "echo 'BLOCKED: in which colour?'\n"
CHALLENGER = f"""
if test -e tests/test_signed.sh; then echo CHALLENGE: none; exit; fi
{DAEMON}{COUNTEREXAMPLE}echo 'CHALLENGE: tests/test_signed.sh: "{GOAL}"'
"""


def agent(finish: str = FINISH, sign: str = SIGN) -> str:
    """It signs if the prompt has a counterexample, or names that task first. Otherwise it finishes the pages."""
    task = """$(printf %s "$prompt" | grep -oE 'Finish every|Sign the' | head -n 1)"""
    signs = f'test -e tests/test_signed.sh || test "{task}" = "Sign the"'
    return f"prompt=$(cat)\n{DAEMON}if {signs}; then\n{sign}else\n{finish}fi"


def once_answered(edit: str) -> str:
    return f'case "$prompt" in *"In blue."*)\n{edit};; *) {BLOCKED};; esac\n'


class Job(NamedTuple):
    name: str
    args: tuple[str, ...]
    aims: tuple[str, ...]  # phases; one that is named twice gets twice the kills
    edits: tuple[str, ...] = (FINISH,)  # one for each change that is delivered
    before: tuple[str, ...] = ()  # a command that is run first, and is not killed
    ways: tuple[str, ...] = ("resume",)  # to carry on; "again" repeats the command

    @property
    def on_branch(self) -> bool:
        return "--branch" in (*self.before, *self.args)


def run(command: str, *more: str) -> tuple[str, ...]:
    return ("run", GOAL, "--check", CHECK, "--agent-cmd", command, *more)


def plan(command: str, *more: str) -> tuple[str, ...]:
    return ("run", "--plan", "PLAN.md", "--check", CHECK, "--agent-cmd", command, *more)


def jobs() -> list[Job]:
    branch, challenged = ("--branch", BRANCH), ("--challenger", CHALLENGER, "--challenge-rounds", "1")
    reply, again, any_way = ("reply", "In blue."), ("again",), ("resume", "again", "undo")
    mended = (FINISH + COUNTEREXAMPLE + SIGN,)
    return [
        Job("run", run(agent()), ("writing", "base", "agent", "judge", "applying", "start"), ways=("resume", "undo")),
        Job("run --branch", run(agent(), *branch), ("committing", "moving the branch")),
        Job("run --challenger", run(agent(), *challenged), ("challenge", "challenge", "agent"), mended),
        Job("plan", plan(agent()), ("ticking", "plan", "writing", "applying", "agent", "judge"), TASKS, ways=any_way),
        Job(
            "plan --branch",
            plan(agent(), *branch),
            ("moving the branch", "committing", "plan", "agent", "judge"),
            TASKS,
            ways=("resume", "again"),
        ),
        Job("verify", ("verify", "--check", CHECK), ("judge", "base"), ways=again),
        Job("apply", ("apply",), ("writing", "applying"), before=run(agent(), "--no-apply"), ways=again),
        Job(
            "resume",
            ("resume", "--max-time", "3600"),
            ("judge", "applying"),
            before=run(agent(), "--max-time", "0.001"),
            ways=again,
        ),
        Job("reply", reply, ("answering", "agent"), before=run(agent(once_answered(FINISH)))),
        Job(
            "reply, plan --branch",
            reply,
            ("answering", "plan", "committing"),
            TASKS,
            before=plan(agent(sign=once_answered(SIGN)), *branch),
        ),
        Job(
            "accept",
            ("accept",),
            ("answering", "writing"),
            before=run(agent(FINISH + BLOCKED)),
            ways=("resume", "again"),
        ),
        Job("accept, plan", ("accept",), ("answering", "plan", "ticking"), TASKS, plan(agent(sign=SIGN + BLOCKED))),
        Job("undo", ("undo",), ("writing", "undoing"), before=run(agent()), ways=again),
        Job("undo, plan", ("undo",), ("writing", "undoing", "ticking", "plan"), TASKS, plan(agent()), again),
    ]


def git(root: Path, *args: str, **options) -> str:
    done = subprocess.run(["git", "--no-optional-locks", *args], cwd=root, check=True, capture_output=True, **options)
    return done.stdout.decode()


def users_repository(root: Path, pages: int) -> None:
    """With a second branch, and stashed, staged, unstaged, untracked and ignored work. The fix edits some of that."""
    files = {f"pages/{number % 4}/{number}.txt": f"draft page {number}\n" for number in range(pages)}
    names = ("state.txt", "legacy/old.txt", "stashed.txt", "staged.txt", "unstaged.txt", "both.txt")
    tests = {
        "tests/run.sh": "for test in tests/test_*.sh; do sh $test || exit 1; done\n",
        "tests/test_pages.sh": "test -f state.txt && ! grep -rq draft pages\n",
    }
    commit(root, files | tests | dict.fromkeys(names, "committed\n") | {".gitignore": ".env\nbuild/\n"})
    for sample in root.glob(".git/hooks/*.sample"):
        sample.unlink()
    git(root, "config", "user.name", "dev")
    git(root, "config", "user.email", "dev@example.com")
    git(root, "branch", "other")
    write(root, {"stashed.txt": "stashed\n"})
    git(root, "stash")
    git(root, "repack", "-adq")
    write(root, {"staged.txt": "staged\n", "both.txt": "staged\n", "added.txt": "added\n"})
    git(root, "add", "-A")
    write(root, {"unstaged.txt": "unstaged\n", "both.txt": "staged\nunstaged\n", "notes/untracked.txt": "untracked\n"})
    write(root, {"PLAN.md": PLAN, ".env": "ignored\n", "build/output": "ignored\n"})
