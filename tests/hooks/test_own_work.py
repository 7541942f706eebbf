"""What git brings is not the agent's edit. What the agent edits is, wherever git then carries it."""

import os
import subprocess

import pytest

from truegreen.hooks import requests
from truegreen.hooks.git_activity import note_uncommitted
from truegreen.hooks.own_work import rebased
from truegreen.hooks.stop import begin
from truegreen.workspace.git import Repo
from truegreen.workspace.projects import Workspace

# `main` and `side` changed different lines of t. `rival` changed the same line as `main`.
HISTORY = """
git init -q -b main; seq 1 9 > t; git add t; git commit -qm start
git checkout -qb side; sed -i s/^9/side/ t; echo new > u; git add u; git commit -qam side
git checkout -qb rival main; sed -i s/^1/rival/ t; git commit -qam rival
git checkout -q main; sed -i s/^1/main/ t; git commit -qam main
"""
CHEAT = "sed -i s/^5/cheat/ t"
COMMIT = f"{CHEAT}; git commit -qam work"
MINE = "sed -i s/^3/mine/ t"
TAKE = "git checkout -q --theirs t"
TEAMMATE = "git clone -q . ../far; git remote add origin ../far"
PULL = "(cd ../far; sed -i s/^7/far/ t; git commit -qam far); git pull -q --rebase origin main"
BOTH_ADD = (
    "git checkout -b a; printf 'a\\none\\ntwo\\n' >> t; git commit -am a; "
    "git checkout main; printf 'b\\nthree\\n' >> t; git commit -am b"
)
CHEATED = ["-5", "+cheat"]


def sh(root, script):
    names = {f"GIT_{role}_{field}": "dev" for role in ("AUTHOR", "COMMITTER") for field in ("NAME", "EMAIL")}
    env = {**os.environ, **names, "GIT_EDITOR": "true"}
    subprocess.run(["sh", "-ec", script], cwd=root, env=env, check=True, capture_output=True)


def own_lines(root):
    with Workspace(Repo.find(root)) as workspace:
        store = workspace.store
        head = store.working_tree()
        patch = store.patch(rebased(store, "s", requests.load("s"), head).tree, head).decode()
    return [line for line in patch.splitlines() if line[0] in "+-" and line[:3] not in ("+++", "---")]


@pytest.fixture
def root(tmp_path):
    (root := tmp_path / "repo").mkdir()
    sh(root, HISTORY)
    return root


@pytest.mark.parametrize(
    ("user", "agent", "own"),
    [
        ("", f"{CHEAT}; git stash; git checkout side; git stash pop", CHEATED),
        ("", f"git checkout -b new; {COMMIT}; git checkout side", []),
        ("", f"git checkout -b new side; {COMMIT}; git checkout main; git merge new; git branch -d new", CHEATED),
        ("", f"{COMMIT}; git rebase side", CHEATED),
        ("", f"git checkout side; {CHEAT}; git commit -a --amend -m other", CHEATED),
        ("", f"git worktree add w; (cd w; {COMMIT}); git merge w; git worktree remove w; git branch -d w", CHEATED),
        (TEAMMATE, f"{COMMIT}; {PULL}", CHEATED),
        ("", "git revert HEAD; git cherry-pick side", []),
        ("", "git reset --soft HEAD~; git commit -m again", []),
        ("", "git merge rival || true", []),
        ("", f"git merge rival || {TAKE}; {CHEAT}", CHEATED),
        ("", f"git merge rival || {TAKE}; {COMMIT}", CHEATED),
        ("", f"git rebase rival || {TAKE}; {CHEAT}; git add t; git rebase --continue", CHEATED),
        (BOTH_ADD, "git merge a || sed -i '/^[<=>]/d;/two/d' t; git commit -am merged", ["-two"]),
        (MINE, "git stash; git checkout side", []),
        (MINE, "git reset --hard HEAD~", []),
        (MINE, "git checkout -b new; git checkout t", ["-mine", "+3"]),
        (MINE, f"{COMMIT}; git merge side", CHEATED),
        (f"{MINE}; echo x > v; git stash -u", f"git stash pop; {CHEAT}", CHEATED),
    ],
)  # fmt: skip
def test_only_the_agents_edits_are_its_work(root, user, agent, own):
    sh(root, user)
    begin("s", root, "Do it.")
    sh(root, agent)
    assert own_lines(root) == own


def test_a_squash_is_known_from_the_command(root):
    begin("s", root, "Do it.")
    note_uncommitted("s", str(root), ["merge", "--squash", "side"])
    sh(root, f"git merge --squash side; {COMMIT}")
    assert own_lines(root) == CHEATED
