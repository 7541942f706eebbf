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
    known_failure: Words = ()  # globs of test ids, not of paths
    refactor: bool = False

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
