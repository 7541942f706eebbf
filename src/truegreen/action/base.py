"""Finds the commit to compare with, and fetches what the checkout lacks.

The base is the event's own for a pull request or a merge queue, and the branch's old commit for a push. After a force
push to the default branch, it is where the two histories parted. Otherwise it is where the head left the default
branch.
"""

from __future__ import annotations

import re
from contextlib import suppress

from truegreen.action.event import Event
from truegreen.core.errors import GitError, UsageError
from truegreen.workspace.git import Repo, git

_COMMIT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_FULL_CHECKOUT = "check out with `fetch-depth: 0`, or set `base`"


class NothingToJudge(Exception):
    """A push that adds no commit."""


def find_base(repo: Repo, event: Event, *, is_push: bool, base: str, head: str) -> str:
    """The id of the base. `base` and `head` are the inputs; with no `head`, the working tree is judged."""
    if is_push and event.deleted:
        raise NothingToJudge(f"this push deletes {event.ref}")
    tip = _fetched(repo, head or "HEAD")
    if not (base or head) and repo.ask("status", "--porcelain"):
        return tip
    default = event.repository.default_branch if event.repository else ""
    if base := base or (_before(event, default) if is_push else ""):
        commit = _fetched(repo, base)
        _fork_point(repo, commit, tip)
        if commit == tip and head:
            raise UsageError("the base and the head are the same commit; set `base` to an earlier one")
        return commit
    if not default:
        raise UsageError("this event names no base and no default branch; set `base`")
    fork = _fork_point(repo, _fetched(repo, f"refs/remotes/origin/{default}"), tip)
    if fork and fork != tip:
        return fork
    if fork and is_push and event.ref != f"refs/heads/{default}":
        raise NothingToJudge(f"every commit of {event.ref} is already on {default}")
    cause = "is on" if fork else "shares no history with"
    raise UsageError(f"this event names no base, and the head {cause} {default}; set `base`")


def _before(push: Event, default: str) -> str:
    """The commit that a branch was at, or "" if the push is to be compared with the default branch.

    A branch that is force-pushed was usually rebased, and the commits that this brought in are not its own work.
    """
    is_branch = (push.ref or "").startswith("refs/heads/")
    rebased = push.forced and push.ref != f"refs/heads/{default}"
    return push.before if is_branch and push.before.strip("0") and not rebased else ""


def _fetched(repo: Repo, name: str) -> str:
    if not repo.resolve(name):
        branch = re.fullmatch(r"(?:refs/remotes/)?origin/([^:*~^]+)", name)
        wanted = [f"+refs/heads/{branch[1]}:refs/remotes/origin/{branch[1]}"] if branch else []
        _fetch(repo, [name] if _COMMIT_ID.fullmatch(name) else wanted)
    if commit := repo.resolve(name):
        return commit
    raise UsageError(f"{name} is not in the checkout, and could not be fetched; {_FULL_CHECKOUT}")


def _fork_point(repo: Repo, base: str, tip: str) -> str:
    """Where two commits parted, or "" if they share no history. A shallow clone cannot tell, unless it is the base."""
    if repo.shallow and repo.ask("merge-base", base, tip) != base:
        _fetch(repo, [base, tip])
    fork = repo.ask("merge-base", base, tip)
    if not fork and repo.shallow:
        raise UsageError(f"this shallow clone does not reach the base, and could not be deepened; {_FULL_CHECKOUT}")
    return fork


def _fetch(repo: Repo, names: list[str]) -> None:
    options = ["--quiet", "--no-tags", *(["--unshallow"] if repo.shallow else [])]
    with suppress(GitError):  # the caller reports what is still missing
        git("fetch", *options, "origin", *names, cwd=repo.root, env={"GIT_TERMINAL_PROMPT": "0"})
