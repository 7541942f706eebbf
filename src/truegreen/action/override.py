"""Finds a maintainer's comment that overrides the verdict on one commit of a pull request.

The comment names the head, so it does not cover a later push. It counts only if it was never edited, and comes from a
person with write permission who is not the author. An agent that holds such a person's token can post it too.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple, TypeVar
from urllib.parse import quote
from urllib.request import Request, urlopen

import msgspec

from truegreen.action.event import Event, PullRequest, User

_PAGE = 100
Reply = TypeVar("Reply")


class Comment(msgspec.Struct):
    user: User | None
    created_at: str
    updated_at: str
    body: str | None = None


class Access(msgspec.Struct):
    permission: str  # the role `maintain` is given as `write`, and `triage` as `read`


class Api(NamedTuple):
    repository_url: str
    token: str

    def get(self, path: str, kind: type[Reply]) -> Reply:
        request = Request(f"{self.repository_url}/{path}", headers={"Accept": "application/vnd.github+json"})
        request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        with urlopen(request, timeout=30) as reply:
            return msgspec.json.decode(reply.read(), type=kind)


def pull_request_of(event: Event, api: Api) -> PullRequest | None:
    """The event's pull request. A merge queue names it only in its branch."""
    queued = event.merge_group and re.search(r"/pr-(\d+)-[0-9a-f]+$", event.merge_group.head_ref)
    return api.get(f"pulls/{queued[1]}", PullRequest) if queued else event.pull_request


def override_comment(pull: PullRequest) -> str:
    """The id is given in full, because a commit can be made to match a short one."""
    return f"/truegreen override {pull.head.sha}"


def overridden_by(pull: PullRequest, api: Api) -> str:
    """The login of the maintainer who overrode the verdict on the head, or ""."""
    words = override_comment(pull).split()
    for comment in _comments(pull, api):
        user = comment.user
        if (
            (comment.body or "").split()[: len(words)] == words
            and comment.created_at == comment.updated_at  # anyone who can write can edit another person's comment
            and user is not None
            and user.type == "User"
            and user.login != pull.user.login
            and api.get(f"collaborators/{quote(user.login)}/permission", Access).permission in ("write", "admin")
        ):
            return user.login
    return ""


def _comments(pull: PullRequest, api: Api) -> Iterator[Comment]:
    for number in itertools.count(1):
        page = api.get(f"issues/{pull.number}/comments?per_page={_PAGE}&page={number}", list[Comment])
        yield from page
        if len(page) < _PAGE:
            return
