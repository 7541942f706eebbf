"""Reads from git's history and reflogs what has happened in a repository since a request began."""

from __future__ import annotations

import contextlib
import re
import time
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from truegreen.core.errors import GitError
from truegreen.hooks.session import folder_for
from truegreen.workspace.git import Repo

UNDER_WAY = {"MERGE_HEAD": "merge", "CHERRY_PICK_HEAD": "pick", "REBASE_HEAD": "pick", "REVERT_HEAD": "revert"}
_UNCOMMITTED = "uncommitted.txt"
_MOST_STASHES = 10
_MOST_ENTRIES = 5000
# Reflog subjects. Git does not translate them.
_BY_HAND = r"commit\b|[^:]*\(continue\):"
_BY_GIT = r"(cherry-pick|revert):|[^:]*(\((pick|reword|squash|fixup|edit|merge)\):|: Merge made by)"


class GitMark(Struct, frozen=True):
    """A moment in a repository's history."""

    at: float
    recent: tuple[str, ...] = ()  # the commits that existed already, but whose dates do not show it
    stashes: tuple[str, ...] = ()


class Move(Struct, frozen=True):
    """One entry of a reflog."""

    old: str
    new: str
    subject: str


def mark_of(repo: Repo) -> GitMark:
    at = time.time()
    recent = repo.ask("rev-list", "--all", "--reflog", f"--max-age={int(at)}").split()
    return GitMark(at, tuple(recent), tuple(stashes(repo)))


def stashes(repo: Repo) -> list[str]:
    return repo.ask("rev-list", "--ignore-missing", "-g", f"-n{_MOST_STASHES}", "refs/stash", "--").split()


def note_uncommitted(session: str, root: str, args: list[str]) -> None:
    """Record what a merge, cherry-pick or revert is about to bring without a commit. Git keeps no record of it."""
    action, names = args[0].removeprefix("cherry-"), [word for word in args[1:] if not word.startswith("-")]
    with contextlib.suppress(GitError), Path(folder_for(session), _UNCOMMITTED).open("a") as file:
        repo = Repo.find(root)
        commits = repo.ask("rev-list", "--no-walk=unsorted", "--ignore-missing", *names, "--").split()[:50]
        for commit in commits[::-1] if action == "pick" and ".." in "".join(names) else commits:
            file.write(f"{time.time()} {action} {commit} {repo.commit()}\n")


def uncommitted(session: str, mark: GitMark) -> list[list[str]]:
    """The action, the commit and HEAD of each such record since the mark."""
    path = Path(folder_for(session), _UNCOMMITTED)
    records = [line.split() for line in path.read_text().splitlines()] if path.exists() else []
    return [record[1:] for record in records if len(record) == 4 and float(record[0]) >= mark.at]


def is_idle(repo: Repo, session: str, mark: GitMark | None) -> bool:
    """True if the files of git itself show that it has brought nothing. That is usual, and needs no process."""
    if mark is None:
        return True
    log, stash = repo.git_dir / "logs/HEAD", repo.common_dir / "logs/refs/stash"
    is_under_way = any((repo.git_dir / name).exists() for name in UNDER_WAY)
    is_unmoved = log.exists() and log.stat().st_mtime < mark.at
    return is_unmoved and not (is_under_way or mark.stashes or stash.exists() or uncommitted(session, mark))


class GitActivity:
    def __init__(self, repo: Repo, mark: GitMark) -> None:
        self._repo = repo
        self._mark = mark
        self._since = f"--max-age={int(mark.at)}"

    @cached_property
    def moves(self) -> list[Move]:
        """The moves of this working tree's HEAD, newest first."""
        return self._reflog("HEAD")

    @cached_property
    def _all_moves(self) -> list[Move]:
        return [*self.moves, *self._reflog("--branches")]

    @cached_property
    def own_commits(self) -> list[str]:
        """The new commits that may hold edits made here, newest first. Fetched and replayed ones hold none."""
        moves = self._all_moves
        by_git = {move.new for move in moves if re.match(_BY_GIT, move.subject)}
        # A branch or a worktree that was removed took its reflog with it.
        local = self._list("--ignore-missing", "HEAD", "--not", "--remotes", "FETCH_HEAD")
        found = [move.new for move in moves if re.match(_BY_HAND, move.subject)]
        found = list(dict.fromkeys([*found, *(commit for commit in local if commit not in by_git)]))
        wanted = set(found).difference(self._mark.recent)
        return [commit for commit in self._list("--date-order", *found) if commit in wanted] if wanted else []

    def new_ancestors(self, commit: str) -> list[str]:
        return [one for one in self._list(commit) if one not in self._mark.recent]

    def amended(self, commit: str) -> str:
        """The commit that `git commit --amend` replaced with this one, or ""."""
        return next((m.old for m in self.moves if m.new == commit and m.subject.startswith("commit (amend)")), "")

    def picked(self, commit: str) -> str:
        """The commit that a rebase or a cherry-pick copied to make this one, or "". A copy keeps author and date."""
        written, copied = self._log("-1", "--format=%at %ct", commit).split()
        if written == copied and any(m.new == commit and m.subject.startswith("commit:") for m in self._all_moves):
            return ""
        lines = self._log("--all", "--reflog", f"--max-age={written}", "--format=%H %at %ae %s").split("\n")
        authors = dict(line.partition(" ")[::2] for line in lines)
        later = self.own_commits[: self.own_commits.index(commit) + 1]
        same = (one for one in reversed(authors) if authors[one] == authors.get(commit) and one not in later)
        return next(same, "")

    def reverted(self, commit: str) -> str:
        found = re.search(r"^This reverts commit ([0-9a-f]{40,})", self._log("-1", "--format=%b", commit), re.MULTILINE)
        return self._repo.resolve(found[1]) if found else ""

    def _reflog(self, refs: str) -> list[Move]:
        lines = self._log("-g", f"-n{_MOST_ENTRIES}", "--date=unix", "--format=%H %gD %gs", refs).split("\n")
        moves, previous = [], dict[str, str]()
        for line in reversed(lines):
            if found := re.fullmatch(r"(\w+) (\S+)@\{(\d+)\} (.*)", line):
                new, ref, at, subject = found.groups()
                if int(at) >= int(self._mark.at):
                    moves.append(Move(previous.get(ref, ""), new, subject))
                previous[ref] = new
        return moves[::-1]

    def _list(self, *args: str) -> list[str]:
        return self._repo.ask("rev-list", self._since, *args, "--").split()

    def _log(self, *args: str) -> str:
        return self._repo.ask("log", "--no-show-signature", *args, "--")
