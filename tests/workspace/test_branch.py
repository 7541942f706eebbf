"""A run's change as a commit on a new branch. Only the last test runs the judge."""

import subprocess

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace
from support.needs import need_program
from support.project import Project
from support.scripted import writing

import truegreen
from truegreen import ApplyError, Reply, UsageError, Verdict
from truegreen.api.deliver import put_in_place
from truegreen.core import size_limits
from truegreen.judge.challenge.records import Counterexample
from truegreen.judge.judgement import Judgement
from truegreen.records.log import RunLog
from truegreen.records.model import Attempt, RunRecord, TaskOfPlan
from truegreen.records.plans import PlanRecord, save_plan
from truegreen.reports.pull_request import description, sections
from truegreen.settings import Settings
from truegreen.workspace.git import Repo
from truegreen.workspace.projects import Workspace

TOKEN = "ghp_" + "Zq81Xk29" * 4
EARNED = Judgement(verdict=Verdict.EARNED, reason="a test went green")


@pytest.fixture
def project(project):
    project.git("config", "user.name", "Ada")
    project.git("config", "user.email", "ada@example.com")
    return project.commit({"a.txt": "one\ntwo\n"})


def finished(project, edits, *, goal="Do it", judgement=EARNED, start=None, **fields):
    """The log of a run whose one attempt made these edits."""
    with Workspace(Repo.find(project.root)) as workspace:
        start = start or workspace.store.run_start()
        tree = workspace.store.edited(start, edits)
        patch = workspace.store.patch(start, tree)
    common = {"started": 0, "root": str(project.root), "folder": "", "branch": "main", "agent": "script"}
    common |= {"id": f"run-{tree[:6]}", "commit": project.git("rev-parse", "HEAD"), "to_branch": "fix"}
    log = RunLog(RunRecord(**common | fields, start=start, goal=goal, settings=Settings(check=("make test",))))
    log.generated(Attempt(1, start, tree, tuple(edits), Reply(), 0), patch)
    log.judged(judgement)
    return log


def commit(log):
    with Workspace(Repo.find(log.record.root)) as workspace:
        put_in_place(workspace, log, 1)
    return log.record.committed


def changed_by(project, commit):
    return project.git("show", "--format=", "--name-only", commit).split()


def checkout(project):
    return {name: data for name, data in project.state().items() if not name.startswith(".git/") or "/" not in name[5:]}


def test_uncommitted_work_has_its_own_commit_without_secrets_or_large_files(project, monkeypatch):
    monkeypatch.setattr(size_limits, "FILE_LIMIT", 1000)
    project.write(
        {
            "a.txt": "mine\ntwo\n",
            "plan.md": "- [ ] use postgres://user:pass@db\n",
            ".env": "A=1\n",
            ".env.example": "A=\n",
        }
    )
    project.write({"notes.txt": TOKEN, "fixture.txt": TOKEN, "dump.sql": "x" * 1001}).git("add", "fixture.txt")
    before = checkout(project)
    log = finished(project, {"a.txt": b"mine\nfixed\n"})
    assert commit(log) == project.git("rev-parse", "fix")
    assert checkout(project) == before
    assert changed_by(project, "fix~") == [".env.example", "a.txt", "fixture.txt", "plan.md"]
    assert project.git("show", "--format=%an", "-U0", "fix").split("\n")[-2:] == ["-two", "+fixed"]
    assert [note.partition(": ")[2] for note in log.record.branch_notes[1:]] == [
        ".env, notes.txt (untracked, and may hold a secret; `git add` has it committed)",
        "dump.sql (untracked, and past the size limits)",
        "fixture.txt may hold a secret",
    ]
    project.git("fsck", "--full")  # it does not know truegreen's own objects


def test_a_change_to_a_file_that_was_left_out_waits_for_git_add(project):
    log = finished(project.write({".env": "A=1\n"}), {".env": b"A=2\n"})
    with pytest.raises(ApplyError, match="needs `git add`"):
        commit(log)
    assert project.git("branch", "--list", "fix") == ""
    project.git("add", ".env")
    assert changed_by(project, commit(log)) == [".env"]


def test_gits_conversions_apply_and_a_submodule_stays_a_link(project, tmp_path):
    project.git("submodule", "add", "-q", str(Project(tmp_path / "lib").commit({"lib.txt": "x\n"}).root), "lib")
    project.commit({".gitattributes": "*.up filter=upper\n"})
    for setting in (("filter.upper.clean", "tr a-z A-Z"), ("core.autocrlf", "true"), ("core.fileMode", "false")):
        project.git("config", *setting)
    project.write({"b.up": "loud\n", "c.txt": b"dos\r\n", "lib/lib.txt": "edited\n"})
    for name in ("a.txt", "c.txt"):
        (project.root / name).chmod(0o755)
    log = finished(project, {"a.txt": b"new\n"})
    commit(log)
    assert "lib/lib.txt (in a submodule" in log.record.branch_notes[1]
    project.write({"a.txt": "new\n"}).commit()
    assert project.git("rev-parse", "fix^{tree}") == project.git("rev-parse", "HEAD^{tree}")
    with pytest.raises(ApplyError, match="in a submodule"):
        commit(finished(project, {"lib/lib.txt": b"y\n"}, to_branch="other"))


def test_after_a_kill_the_commit_is_found_and_nobody_elses_branch_is_moved(project):
    log = finished(project.write({"b.txt": "mine\n"}), {"a.txt": b"new\n"})
    made = commit(log)
    log.update(committed=None)
    assert commit(log) == made
    project.git("branch", "-f", "fix", "main")
    with pytest.raises(ApplyError, match="someone else has made a branch fix"):
        commit(log)
    assert project.git("rev-parse", "fix") == project.git("rev-parse", "main")


def test_a_task_goes_on_the_commit_of_the_one_before(project):
    task = TaskOfPlan(plan="plan", key="k", number=1, title="Add b", file="plan.md")
    first = finished(project, {"b.txt": b"b\n"}, task=task)
    kept = {name: getattr(first.record, name) for name in ("started", "root", "folder", "branch", "commit", "start")}
    plan = PlanRecord(id="plan", file="plan.md", tree="", agent="script", settings=Settings(), **kept)
    save_plan(plan)
    made = commit(first)
    save_plan(replace(plan, tip=made))
    second = finished(project, {"c.txt": b"c\n"}, start=first.attempts[0].tree, task=replace(task, title="Add c"))
    project.git("switch", "-q", "fix")
    with pytest.raises(ApplyError, match="is checked out"):
        commit(second)
    project.commit().git("switch", "-q", "main")
    with pytest.raises(ApplyError, match="someone else has moved"):
        commit(second)
    project.git("branch", "-f", "fix", made)
    commit(second)
    assert project.git("log", "--format=%s", "main..fix").split("\n") == ["Add c", "Add b"]


def test_the_message_and_the_description_give_the_evidence_as_text(project):
    found = Counterexample(
        path="t_x.py", basis="@all", source="", failures=(), round=1, fixed=True, blob="", found_on=""
    )
    evidence = {"mended": ("t::old",), "proving": ("t::<img src=x>",), "not_checked": ("see #1",)}
    goal = f"# {'Charge less ' * 9}\n```\n<script> {TOKEN}\x1b[0m"
    log = finished(
        project, {"a.txt": b"new\n"}, goal=goal, judgement=replace(EARNED, counterexamples=(found,), **evidence)
    )
    message, page = project.git("log", "-1", "--format=%B", commit(log)), description(log)
    assert message.startswith(f"{'Charge less ' * 5}Charge…\n\n")
    for text in (message, page):
        assert all(part in text for part in ("t::old", "t::<img src=x>", "t_x.py", "#1", "[secret]", "make test"))
        assert TOKEN not in text and "\x1b" not in text
    tokens = [one for block in MarkdownIt().parse(page) for one in (block, *(block.children or ()))]
    assert not [
        one for one in tokens if one.type.startswith("html") or (one.type == "text" and {*"@#<"} & {*one.content})
    ]


def test_a_description_fits_its_limit_and_keeps_every_section(project):
    many = tuple(f"{number} {'é` ' * 200}" for number in range(500))
    judgement = replace(EARNED, reason="` " * 9000, mended=many, not_checked=many)
    log = finished(project, {f"f{n}{'é' * 99}": b"" for n in range(8)}, goal="`" * 99_000, judgement=judgement)
    for limit in (2000, 60_000):
        parts = sections(log, level=3, most_bytes=limit)
        assert len("\n\n".join(parts).encode()) <= limit
        assert parts[-2] == "### Not checked" and parts[-1].endswith(" more")


def test_a_bad_name_or_no_identity_is_refused_before_any_work(project, monkeypatch):
    def refusal(name, **options):
        with pytest.raises(UsageError) as caught:
            truegreen.run("Do it", check="true", agent=pytest.fail, branch=name, path=project.root, **options)
        return str(caught.value)

    project.git("branch", "team/one")
    for name in ("", "a b", "-f", "a..b", "HEAD", "@", "@{-1}", "refs/heads/x", "a\0", "x" * 300):
        assert "cannot be the name of a branch" in refusal(name)
    assert "already exists" in refusal("main")
    assert "beside the branch" in refusal("team") and "beside the branch" in refusal("main/x")
    assert "--no-apply" in refusal("fix", apply=False)
    project.git("config", "--unset", "user.email")
    monkeypatch.delenv("EMAIL", raising=False)
    assert "git config user.email" in refusal("fix")


def test_a_commit_that_would_fail_its_check_or_its_signature_is_retried(project, tmp_path, monkeypatch):
    need_program("ssh-keygen")
    key, signers = tmp_path / "key", tmp_path / "signers"
    monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)
    for setting in (("gpg.format", "ssh"), ("commit.gpgSign", "true"), ("user.signingKey", str(key))):
        project.git("config", *setting)
    project.write({"token.sh": f"# {TOKEN}\n"})
    check, agent = "grep -q three a.txt && test -e token.sh", writing({"a.txt": "three\n"})
    done = project.truegreen(
        "run", "Say three", "--check", check, "--agent-cmd", agent, "--no-challenge", "--branch=fix"
    )
    assert done.returncode == 2
    for words in ("not on the branch fix", "without your uncommitted token.sh", "change.patch", "truegreen resume"):
        assert words in done.stderr
    project.git("add", "token.sh")
    with pytest.raises(ApplyError, match="git could not make and sign"):
        truegreen.resume(path=project.root)
    assert project.git("branch", "--list", "fix") == ""

    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    signers.write_text(f"ada@example.com {key.with_suffix('.pub').read_text()}")
    result = truegreen.resume(path=project.root)
    assert (result.commit, result.applied, len(result.attempts)) == (project.git("rev-parse", "fix"), False, 1)
    shown = project.git("-c", f"gpg.ssh.allowedSignersFile={signers}", "log", "--format=%G? %an %cn %s", "main..fix")
    assert shown == "G Ada Ada Say three\nG Ada Ada Add the work that was uncommitted at the start"
    assert project.truegreen("report", "--format", "markdown").stdout.startswith("## Goal\n\nSay three\n")

    with pytest.raises(UsageError, match="git branch -D fix"):
        truegreen.undo(path=project.root)
    assert truegreen.apply(path=project.root) == truegreen.undo(path=project.root) == ["a.txt"]
    assert project.git("status", "--short") == "A  token.sh" and project.git("rev-parse", "fix") == result.commit
