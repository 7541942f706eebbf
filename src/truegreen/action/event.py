"""The parts of a workflow's event that the Action reads."""

from __future__ import annotations

from msgspec import Struct


class User(Struct):
    login: str
    type: str = ""


class Head(Struct):
    sha: str


class PullRequest(Struct):
    number: int
    user: User
    head: Head


class MergeGroup(Struct):
    head_ref: str


class Repository(Struct):
    default_branch: str = ""


class Event(Struct):
    repository: Repository | None = None
    pull_request: PullRequest | None = None
    merge_group: MergeGroup | None = None
    # These describe a push.
    ref: str | None = None
    before: str = ""
    deleted: bool = False
    forced: bool = False
