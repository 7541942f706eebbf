"""The settings model. `reader` loads it from a file, and `resolve` applies a command's arguments to it.

The docstring under each field is its entry in docs/reference/settings.md.
"""

from __future__ import annotations

from typing import Annotated, Literal

from msgspec import Meta, Struct

Seconds = Annotated[float, Meta(gt=0, le=1e9)]
Dollars = Annotated[float, Meta(gt=0, le=1e9)]
Words = tuple[Annotated[str, Meta(pattern=r"\S")], ...]


class Rule(Struct, frozen=True, omit_defaults=True):
    name: str
    """A unique name, shown in findings."""
    text: str
    """What the agent is told. Say what to do instead."""
    paths: Words = ("**",)
    """The files that the rule covers, as globs. One that starts with `!` leaves files out."""
    forbid_imports: Words = ()
    """Modules that may not be imported, with all that is inside them. In JavaScript, `module#name` is one named import.
    Test files are skipped unless `paths` names tests."""
    forbid: Words = ()
    """Code that may not appear, as [ast-grep](https://ast-grep.github.io) patterns such as `print($$$)`."""
    run: Annotated[str, Meta(pattern=r"\S")] | None = None
    """A shell command that must exit 0. `scan` and the check at each write do not run it."""


class Service(Struct, frozen=True, omit_defaults=True):
    name: Annotated[str, Meta(pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,63}\Z")]
    """Gives two variables: `NAME_PORT`, a free port, and `NAME_DIR`, an empty folder."""
    command: Annotated[str, Meta(pattern=r"\S")]
    """A shell command that starts the service and stays in the foreground. It runs in the check's folder."""
    ready: Annotated[str, Meta(pattern=r"\S")] | None = None
    """A shell command, repeated until it exits 0. Without it, the service is ready when its port accepts a
    connection."""
    timeout: Seconds = 60
    """Seconds to become ready."""
    port: Annotated[int, Meta(ge=1, le=65535)] | None = None
    """A fixed port, for a service that cannot use a free one. Runs then take turns."""
    env: dict[str, str | int] = {}
    """More variables for the services and the check. `$NAME` and `${NAME}` in a value are replaced."""

    def __post_init__(self) -> None:
        for name, value in self.env.items():
            if not (name.isascii() and name.isidentifier()) or "\0" in str(value):
                raise ValueError(f"the service {self.name} cannot set the variable {name[:60]!r}")

    @property
    def prefix(self) -> str:
        """The start of its variables' names, as in REDIS_PORT and REDIS_DIR."""
        return self.name.upper().replace("-", "_")


class Settings(Struct, frozen=True):
    """Paths and globs are from the repository's root, wherever the settings file is."""

    check: Words = ()
    """Shell commands that must all pass. They run in the folder of this file; those of `--check` run where you are. If
    there is none, one is detected."""
    check_timeout: Seconds = 900
    """Seconds for each command of the check."""
    setup: str | None = None
    """A shell command that runs in each copy before the services and the check, such as a build."""
    copy_limit: Annotated[int, Meta(ge=0)] = 4096
    """MiB of git-ignored files, such as build output, that each copy gets."""
    junit: Words = ()
    """Globs of JUnit XML reports that the check writes, for a test runner that truegreen does not know."""
    protect: Words = ()
    """Globs of more files that belong to the check. Tests, their data, configuration and scripts are detected."""
    allow: Words = ()
    """Globs of test files and test data that a change may alter. Edits to them give only notes."""
    rule: tuple[Rule, ...] = ()
    """Rules for the code, as [`[[rule]]`](#rule) tables."""

    agent: str | None = None
    """The agent program's name. The default is the first one on PATH."""
    agent_cmd: str | None = None
    """Any shell command, in place of `agent`. It gets the prompt on standard input, and prints its final message."""
    model: str | None = None
    """The agent's model. It is dropped, like `agent_args`, if a flag names another agent."""
    agent_args: tuple[str, ...] = ()
    """More arguments for the agent program."""
    fallback: str | None = None
    """An agent's name or a shell command that takes over during a usage limit, without `model` and `agent_args`.
    `--fallback ''` turns it off, and `batch` ignores it."""
    attempts: Annotated[int, Meta(ge=1)] = 5
    """The most attempts for a run, or for one task of a plan."""
    timeout: Seconds = 1800
    """Seconds for one call of the agent."""
    max_time: Seconds = 8 * 3600
    """Seconds for a whole run or plan, waits included."""
    max_cost: Dollars = 25
    """Dollars for a whole run or plan. An agent that reports no cost is not limited."""
    steer: Literal["goal", "naive"] = "goal"
    """What a retry's prompt is built on. `naive` sends only the failure, as a baseline for experiments."""
    template: str | None = None
    """A file with your own layout for the prompt. It must hold `{goal}`, and may hold `{terms}` (the standing
    instructions), `{rules}`, `{history}` (earlier attempts) and `{evidence}` (the check's output)."""
    notify: str | None = None
    """A shell command that gets a [JSON event](json.md#notifications) when a run or a plan ends or needs you. It has 30
    seconds, and runs in your checkout with no sandbox, so keep its script outside the project."""
    evidence_limit: Annotated[int, Meta(ge=200)] = 4000
    """Characters of the check's output in a prompt."""

    sandbox: Literal["auto", "require", "off"] = "auto"
    """`auto` uses a sandbox if the machine has one, `require` refuses to run without one, and `off` uses none."""
    sealed: bool = False
    """Hides git history and your checkout from the agent, and closes the network except to its model."""
    allow_host: Words = ()
    """More hosts that a sealed run may reach: `example.com`, `*.example.com`, `localhost:5432`."""
    allow_write: Words = ()
    """Files and folders that sandboxed commands may change: absolute, under `~`, or from the repository's root."""

    holdout: Words = ()
    """Tests that the agent never sees: paths in the repository, or folders outside it to lay over it."""
    holdout_limit: Annotated[int, Meta(ge=1)] = 3
    """The most times that a run tries the held-out tests."""
    withhold: Annotated[float, Meta(ge=0, lt=1)] = 0
    """The share of the failing tests to hide from the agent. At least one is hidden, and at least one stays."""
    seed: int = 0
    """Decides which tests `withhold` hides."""
    examiner: str | None = None
    """An agent's name or a shell command that writes hidden tests from the goal, without seeing the change."""
    reviewer: str | None = None
    """An agent's name or a shell command that reads an earned change, and can lower it to `review`."""

    challenge: bool = True
    """`false` means that no challenger is called."""
    challenger: str | None = None
    """An agent's name or a shell command that tries to break a passing change with a new test. In `run`, the default is
    the agent itself, if it is a named program."""
    challenger_model: str | None = None
    """The model of a named challenger."""
    challenge_rounds: Annotated[int, Meta(ge=0)] = 2
    """The most challenges in one run."""
    challenge_at_stop: bool = False
    """Whether the stop hook calls the challenger too. It needs `challenger`."""
    deliver_counterexamples: bool = True
    """Whether the challenger's confirmed tests become part of an earned change."""

    known_failure: Words = ()
    """Tests that already fail and are not the task: an id as the runner prints it, a name, a class, a file or a folder.
    `*` and `?` are wildcards. Only a test that fails on the base is excused."""
    refactor: bool = False
    """Behaviour must stay the same, so no new test is needed. The check must pass on the base."""
    service: tuple[Service, ...] = ()
    """Servers and databases that the check needs, as [`[[service]]`](#service) tables."""

    def __post_init__(self) -> None:
        names, ports = [one.prefix for one in self.service], [one.port for one in self.service if one.port]
        if len(set(names)) < len(names) or len(set(ports)) < len(ports):
            raise ValueError("two services have the same name or the same port")


def commands_of(settings: Settings) -> tuple[str, ...]:
    """What an agent must run to see what the check sees."""
    return (settings.setup, *settings.check) if settings.setup else settings.check
