"""The settings model. `reader` loads it from a file, and `resolve` applies a command's arguments to it."""

from __future__ import annotations

from typing import Annotated, Literal

from msgspec import Meta, Struct

Seconds = Annotated[float, Meta(gt=0, le=1e9)]
Dollars = Annotated[float, Meta(gt=0, le=1e9)]
Words = tuple[Annotated[str, Meta(pattern=r"\S")], ...]


class Rule(Struct, frozen=True, omit_defaults=True):
    name: str
    text: str
    paths: Words = ("**",)
    forbid_imports: Words = ()
    forbid: Words = ()  # ast-grep patterns
    run: Annotated[str, Meta(pattern=r"\S")] | None = None


class Service(Struct, frozen=True, omit_defaults=True):
    name: Annotated[str, Meta(pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,63}\Z")]
    command: Annotated[str, Meta(pattern=r"\S")]
    ready: Annotated[str, Meta(pattern=r"\S")] | None = None  # by default, its port accepts a connection
    timeout: Seconds = 60
    port: Annotated[int, Meta(ge=1, le=65535)] | None = None  # only if it cannot take a free one
    env: dict[str, str | int] = {}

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
    check_timeout: Seconds = 900
    setup: str | None = None
    copy_limit: Annotated[int, Meta(ge=0)] = 4096  # MiB of ignored files
    junit: Words = ()
    protect: Words = ()
    allow: Words = ()
    rule: tuple[Rule, ...] = ()

    agent: str | None = None
    agent_cmd: str | None = None
    model: str | None = None
    agent_args: tuple[str, ...] = ()
    fallback: str | None = None  # an agent's name or a shell command
    attempts: Annotated[int, Meta(ge=1)] = 5
    timeout: Seconds = 1800
    max_time: Seconds = 8 * 3600
    max_cost: Dollars = 25
    steer: Literal["goal", "naive"] = "goal"
    template: str | None = None
    notify: str | None = None  # a shell command
    evidence_limit: Annotated[int, Meta(ge=200)] = 4000

    sandbox: Literal["auto", "require", "off"] = "auto"
    sealed: bool = False
    allow_host: Words = ()
    allow_write: Words = ()

    holdout: Words = ()
    holdout_limit: Annotated[int, Meta(ge=1)] = 3
    withhold: Annotated[float, Meta(ge=0, lt=1)] = 0
    seed: int = 0
    examiner: str | None = None
    reviewer: str | None = None

    challenge: bool = True
    challenger: str | None = None  # in `run`, a named agent program is its own challenger by default
    challenger_model: str | None = None
    challenge_rounds: Annotated[int, Meta(ge=0)] = 2
    challenge_at_stop: bool = False
    deliver_counterexamples: bool = True

    known_failure: Words = ()  # globs of test ids, not of paths
    refactor: bool = False
    service: tuple[Service, ...] = ()

    def __post_init__(self) -> None:
        names, ports = [one.prefix for one in self.service], [one.port for one in self.service if one.port]
        if len(set(names)) < len(names) or len(set(ports)) < len(ports):
            raise ValueError("two services have the same name or the same port")
