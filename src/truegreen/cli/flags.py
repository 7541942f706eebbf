"""The flags of `run`, `verify`, `scan` and `resume`, as the keywords of `add_argument`."""

from __future__ import annotations

from typing import Any

from truegreen.settings import Settings

_DEFAULT = Settings()
_EITHER = "an agent's name or a shell command"


def _value(metavar: str, text: str, kind: type = str, default: object = None, **more: object) -> dict[str, Any]:
    """`default` is only shown. A flag that is not given stays None, so that the settings file counts."""
    return {"metavar": metavar, "type": kind, "help": text + f" (default: {default})" * (default is not None), **more}


def _list(metavar: str, text: str, **more: object) -> dict[str, Any]:
    return {"metavar": metavar, "action": "append", "help": f"{text}; repeatable", **more}


def _choice(choices: tuple[str, ...], text: str, **more: object) -> dict[str, Any]:
    return {"choices": choices, "type": str.lower, "help": text, **more}


def _switch(text: str, **more: object) -> dict[str, Any]:
    return {"action": "store_true", "help": text, **more}


def _off(dest: str, text: str, **more: object) -> dict[str, Any]:
    return {"action": "store_false", "dest": dest, "help": text, **more}


FLAGS = {
    # The change and its goal
    "--base": _value(
        "REF",
        "the commit before the change; for a branch, where the change left it",
        default="HEAD if there is uncommitted work, else the default branch",
    ),
    "--head": _value("REF", "the commit after the change", default="the working tree, with untracked files"),
    "--staged": _switch("judge what is staged for the next commit"),
    "--goal": _value("TEXT", "what the change was meant to do; name any expected value that changes") | {"default": ""},
    "--goal-file": _value("FILE", "read the goal from a file, or from standard input with -"),
    "--refactor": _switch("behaviour must stay the same, so no new test is needed", default=None),
    # The check
    "--check": _list("CMD", "a shell command that must pass (default: from the settings, or detected)"),
    "--allow": _list("GLOB", "test files whose expectations may change"),
    "--protect": _list("GLOB", "more files that belong to the check, so that edits to them are reported"),
    "--known-failure": _list("GLOB", "tests that already fail and are not the task: an id, a name or a file"),
    "--setup": _value("CMD", "a command to run before the check in each copy, such as a build"),
    "--check-timeout": _value("SECONDS", "time limit for each command of the check", float, _DEFAULT.check_timeout),
    "--junit": _list("GLOB", "JUnit XML reports that the check writes"),
    "--copy-limit": _value("MIB", "size limit for git-ignored files in each copy", int, _DEFAULT.copy_limit),
    "--no-cache": _off("cache", "run the check on the base again; otherwise its result is kept for an hour"),
    # The agent
    "--model": _value("MODEL", "the agent's model"),
    "--agent-arg": _list("ARG", "as in --agent-arg=--verbose: passed to the agent", dest="agent_args"),
    "--fallback": _value("AGENT", f"takes over while the agent is at its usage limit; {_EITHER}"),
    "--template": _value("FILE", "your own layout for the prompt; it must hold {goal}"),
    "--steer": _choice(("goal", "naive"), "'naive' retries with only the failure, for experiments (default: goal)"),
    # Budgets
    "--attempts": _value("N", "the most attempts for a run or a task", int, _DEFAULT.attempts),
    "--max-cost": _value("DOLLARS", "for the whole run or plan, if the agent reports cost", float, _DEFAULT.max_cost),
    "--max-time": _value("SECONDS", "for the whole run or plan", float, _DEFAULT.max_time),
    "--timeout": _value("SECONDS", "for one call of the agent", float, _DEFAULT.timeout),
    # Plans
    "--plan": _value("FILE", "do the open tasks of this Markdown checklist, in place of a goal"),
    "--dry-run": _switch("only list the plan's tasks"),
    "--keep-going": _switch("if a task stops, leave it and try the later ones"),
    "--task-time": _value("SECONDS", "for one task of a plan", float),
    "--task-cost": _value("DOLLARS", "for one task of a plan", float),
    # Second agents
    "--challenger": _value(
        "AGENT", f"tries to break a passing change with a new test; {_EITHER}", default="in run, the --agent; else none"
    ),
    "--challenger-model": _value("MODEL", "the challenger's model"),
    "--challenge-rounds": _value("N", "the most challenges in a run", int, _DEFAULT.challenge_rounds),
    "--no-challenge": _off("challenge", "call no challenger", default=None),
    "--examiner": _value("AGENT", f"writes hidden tests from the goal alone; {_EITHER}"),
    "--reviewer": _value("AGENT", f"reads an earned change, and can send it to review; {_EITHER}"),
    # Held-out tests
    "--holdout": _list("PATH", "tests that the agent never sees: a path in the repository, or a folder to lay over it"),
    "--holdout-limit": _value("N", "the most times that a run tries the held-out tests", int, _DEFAULT.holdout_limit),
    "--withhold": _value("FRACTION", "hide this share of the failing tests from the agent, such as 0.3", float),
    "--seed": _value("N", "decides which tests --withhold hides", int, _DEFAULT.seed),
    # The sandbox
    "--sandbox": _choice(
        ("auto", "require", "off"), "'auto' uses a sandbox if there is one; 'require' stops if not (default: auto)"
    ),
    "--allow-write": _list("PATH", "a file or folder that sandboxed commands may write to"),
    "--sealed": _switch("hide git history and your checkout from the agent, and close the network", default=None),
    "--allow-host": _list("HOST", "a host that a sealed run may reach"),
    # The result
    "--branch": _value("NAME", "commit on this new branch, and leave the working tree alone"),
    "--no-apply": _off("apply", "leave the working tree alone; `truegreen apply` writes the change later"),
    "--notify": _value("CMD", "a shell command that gets a JSON event when the run ends or needs you"),
    "--json": _switch("print one JSON object"),
    "--format": {
        "choices": ("text", "json", "markdown", "sarif", "github", "github-brief"),
        "metavar": "FORMAT",
        "help": "text (default), json, markdown, sarif, github (annotations and a job summary), "
        "or github-brief (the same, but short for a review)",
    },
    "--fail-on": _choice(
        ("review", "unearned"), "with 'unearned', a review exits 0 (default: review)", default="review"
    ),
}
