"""Separates the agent's edits from what git brought: by checkout, pull, merge, rebase, reset, revert or stash.

The base of the agent's work is HEAD, without the commits that the agent wrote, and with the changes that are
nobody's commit: the user's uncommitted work, their stashes, and a merge that is under way.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from truegreen.hooks.git_activity import UNDER_WAY, GitActivity, GitMark, is_idle, stashes, uncommitted
from truegreen.hooks.requests import Request
from truegreen.hooks.scope import has_conflict
from truegreen.workspace import three_way
from truegreen.workspace.git import as_line, as_names
from truegreen.workspace.store import Store


def rebased(store: Store, session: str, request: Request, head: str) -> Request:
    """The request as if it had begun with all that git has brought since. `head` is the working tree now."""
    if not (request.mark and request.commit):
        return request
    if is_idle(store.repo, session, request.mark) or not (now := store.repo.resolve("HEAD")):
        return request
    tree = _OwnWork(store, request, request.mark, now, head).base(uncommitted(session, request.mark))
    return request if tree == request.tree else replace(request, tree=tree, commit=now)


class _OwnWork:
    def __init__(self, store: Store, request: Request, mark: GitMark, now: str, head: str) -> None:
        self._store = store
        self._repo = store.repo
        self._mark = mark
        self._commit = request.commit
        self._snapshot = request.tree
        self._now = now
        self._head = head
        self._activity = GitActivity(store.repo, mark)
        self._nearest = three_way.nearest_to(store.files(head))

    def base(self, unrecorded: Sequence[Sequence[str]]) -> str:
        """The tree that differs from the working tree by the agent's edits alone."""
        base = self._with_users_work(self._without_own(self._now))
        rebasing = any((self._repo.git_dir / f"rebase-{kind}").exists() for kind in ("merge", "apply"))
        for name, action in UNDER_WAY.items():
            if (rebasing or name != "REBASE_HEAD") and (commit := self._repo.resolve(name)):  # git may leave that one
                base = self._applied(*self._brought_by(action, commit, self._now), base)
        for old, new in self._possible_changes(unrecorded):
            base = self._where_present(old, new, base)
        return self._with_open_conflicts(base)

    def _with_users_work(self, base: str) -> str:
        old = self._store.tree_of(self._commit)
        if old == self._snapshot:
            return base
        apply = self._where_present if self._may_be_put_away() else self._applied
        return apply(old, self._snapshot, base)

    def _may_be_put_away(self) -> bool:
        """Whether git may have taken the user's uncommitted work away: to a stash or another branch, or by a reset."""
        stashed = set(stashes(self._repo)).difference(self._mark.stashes)
        own = self._activity.own_commits
        left_behind = own and own[0] not in self._activity.new_ancestors(self._now)
        return bool(stashed or left_behind or self._resets)

    @cached_property
    def _resets(self) -> list[tuple[str, str]]:
        return [(m.old, m.new) for m in self._activity.moves[::-1] if m.old and m.subject.startswith("reset:")]

    def _possible_changes(self, unrecorded: Sequence[Sequence[str]]) -> Iterator[tuple[str, str]]:
        """The changes that git may have put in the working tree, with no record of whether it did."""
        for old, new in self._resets:  # without --hard, the files stay as they were
            yield self._without_own(new), self._without_own(old)
        for action, commit, onto in unrecorded:
            yield self._brought_by(action, commit, onto)
        for stash in self._mark.stashes:
            if parents := self._parents(stash):
                yield self._store.tree_of(parents[0]), self._store.tree_of(stash)
                yield from ((self._empty, self._store.tree_of(untracked)) for untracked in parents[2:])

    def _brought_by(self, action: str, commit: str, onto: str) -> tuple[str, str]:
        """The change that merging, picking or reverting a commit brings, without the agent's part of it."""
        old, new = self._sides(action, commit, onto)
        return self._without_own(old), self._without_own(new)

    def _sides(self, action: str, commit: str, onto: str) -> tuple[str, str]:
        if action == "merge":
            return self._repo.ask("merge-base", onto, commit), commit
        parent = "".join(self._parents(commit)[:1])
        return (commit, parent) if action == "revert" else (parent, commit)

    def _without_own(self, commit: str) -> str:
        """A commit's tree with the agent's committed edits undone. They are found by content, so in copies too."""
        tree = self._tree(commit)
        ancestors = self._activity.new_ancestors(commit) if commit and self._own_edits else []
        for own, before in self._own_edits.items() if ancestors else ():
            choose = three_way.theirs if own in ancestors else three_way.ours
            tree = three_way.applied(self._store, self._tree(own), before, onto=tree, choose=choose)
        return tree

    @cached_property
    def _own_edits(self) -> dict[str, str]:
        return {commit: self._before_edits(commit) for commit in self._activity.own_commits}

    def _before_edits(self, commit: str) -> str:
        """The tree that a commit would have if the agent had only taken a side in each conflict."""
        if amended := self._activity.amended(commit):
            return self._tree(amended)
        first, *others = self._parents(commit) or [""]
        brought = [("merge", other) for other in others]
        if not brought and (picked := self._activity.picked(commit)):
            brought = [("pick", picked)]
        elif not brought and (reverted := self._activity.reverted(commit)):
            brought = [("revert", reverted)]
        tree, choose = self._tree(first), three_way.nearest_to(self._store.files(self._tree(commit)))
        for action, other in brought:
            old, new = map(self._tree, self._sides(action, other, first))
            tree = three_way.applied(self._store, old, new, onto=tree, choose=choose)
        return tree

    def _applied(self, old: str, new: str, base: str) -> str:
        return three_way.applied(self._store, old, new, onto=base, choose=self._nearest)

    def _where_present(self, old: str, new: str, base: str) -> str:
        """`base` with a change, in those files that the change brings nearer to the working tree."""
        store = self._store
        differing = {file.path for file in store.change(base, self._head).files}
        if not (paths := differing.intersection(file.path for file in store.change(old, new).files)):
            return base
        without, changed, head = map(store.files, (base, self._applied(old, new, base), self._head))
        nearer = (
            path
            for path in paths
            if three_way.distance(changed.read(path), head.read(path))
            < three_way.distance(without.read(path), head.read(path))
        )
        return store.with_entries(base, {path: changed.entry(path) for path in nearer})

    def _with_open_conflicts(self, base: str) -> str:
        """The markers of a conflict are git's, so a file is not judged until they are gone."""
        head = self._store.files(self._head)
        entries = as_names(self._store.git("ls-files", "-z", "--unmerged", index=self._repo.git_dir / "index"))
        paths = {entry.partition("\t")[2] for entry in entries}
        return self._store.with_entries(base, {p: head.entry(p) for p in paths if has_conflict(head.read(p))})

    def _parents(self, commit: str) -> list[str]:
        return self._repo.ask("rev-list", "--ignore-missing", "-1", "--parents", commit, "--").split()[1:]

    def _tree(self, commit: str) -> str:
        return self._store.tree_of(commit) if commit else self._empty

    @cached_property
    def _empty(self) -> str:
        return as_line(self._store.git("mktree"))
