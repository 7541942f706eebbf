"""The GitHub Action's own script, and the pre-commit hook's command."""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import quote

import pytest
import yaml
from support.challenge import HALF, LARGE, PATH, handing_in_by_shell
from support.needs import need_program
from support.project import CHECK, FIXED, GOAL, TESTS
from support.scripted import CHEAT

from truegreen.action.base import NothingToJudge, find_base
from truegreen.action.event import Event, Head, PullRequest, Repository, User
from truegreen.action.override import Api, overridden_by
from truegreen.core.errors import UsageError
from truegreen.judge.challenge.report import SOURCE_LIMIT
from truegreen.workspace.git import Repo, as_line, git

ROOT = Path(__file__).parents[2]
COMMENTS = "issues/7/comments?per_page=100&page="
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


@pytest.fixture
def act(billing, tmp_path):
    """Runs the steps after the installation as a runner would, with this truegreen in place of a fresh one."""
    (tmp_path / "truegreen").symlink_to(sys.prefix)

    def run(name="pull_request", event=None, **given):
        inputs = {key: spec["default"] for key, spec in ACTION["inputs"].items()} | {"base": "HEAD~1", "head": "HEAD"}
        inputs |= {key.replace("_", "-"): value for key, value in given.items()}
        context = {f"inputs.{key}": value for key, value in inputs.items()}
        (tmp_path / "event").write_text(json.dumps(event or {}))
        runner = {
            "RUNNER_TEMP": tmp_path,
            "GITHUB_OUTPUT": tmp_path / "out",
            "GITHUB_STEP_SUMMARY": tmp_path / "summary",
        }
        runner |= {"GITHUB_EVENT_NAME": name, "GITHUB_EVENT_PATH": tmp_path / "event", "GITHUB_SHA": "f" * 40}
        printed = ""
        for step in ACTION["runs"]["steps"][1:]:
            (tmp_path / "out").write_text("")
            env = {key: context.get(value.strip("${} "), "") for key, value in step["env"].items()} | runner
            shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
            done = subprocess.run(shell, cwd=billing.root, env=os.environ | env, capture_output=True, text=True)
            done.stdout = printed = printed + done.stdout
            outputs = dict(line.split("=", 1) for line in (tmp_path / "out").read_text().splitlines())
            context |= {f"steps.{step['id']}.outputs.{key}": value for key, value in outputs.items()}
            if done.returncode:
                break
        return done, outputs

    return run


@pytest.fixture
def github(monkeypatch):
    """A mock of GitHub's API on loopback. It serves the replies in the dictionary, by path, to the right token."""
    replies = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            reply = replies.get(self.path.removeprefix("/repos/shop/billing/"))
            allowed = reply is not None and self.headers["Authorization"] == "Bearer dummy"
            self.send_response(200 if allowed else 403)
            self.end_headers()
            self.wfile.write(json.dumps(reply if allowed else {}).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("GITHUB_API_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("GITHUB_REPOSITORY", "shop/billing")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        roles = {"owner": "admin", "author": "write", "app[bot]": "write", "helper": "write", "agent": "read"}
        replies |= {f"collaborators/{quote(login)}/permission": {"permission": role} for login, role in roles.items()}
        yield replies
        server.shutdown()


def comment(login, body, edited=False):
    user = {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}
    return {"user": user, "body": body, "created_at": "noon", "updated_at": "later" if edited else "noon"}


def test_verify_writes_annotations_a_summary_and_a_report(billing, act, tmp_path):
    billing.commit(CHEAT)
    goal = f'--help "; touch {tmp_path}/ran; $(touch {tmp_path}/ran)'
    done, outputs = act(command="verify", check=CHECK, goal=goal, fail_on="unearned")
    assert (done.returncode, outputs["verdict"], done.stderr) == (3, "unearned", "")
    commands = re.sub(r"::stop-commands::(\w{32})\n.*::\1::\n", "", done.stdout, flags=re.DOTALL)
    assert commands.startswith("::notice title=truegreen%3A unearned::")
    assert "\n::error file=tests/test_charge.py,line=10," in commands
    assert "## truegreen: unearned" in (tmp_path / "summary").read_text()
    report = Path(outputs["report"]).read_text()
    assert "<h1>unearned</h1>" in report
    assert 'data-n="10">    assert charge(10000) == 10000</div>' in report
    assert "$(touch" in report
    assert not (tmp_path / "ran").exists()


@pytest.mark.slow
def test_a_counterexample_is_shown_as_text_with_no_secret(billing, act, tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_API_KEY", secret := "k3Jx9QmZ7pLw2RtV")
    # The secret is where a long source is cut short.
    source = f'{LARGE}# ``` <script>alert(1)</script> ##[error]x\n"""\n::error::planted\n"""\n# {secret}\n#'
    source = f"{source:<{SOURCE_LIMIT - 12}}{secret}\n"
    billing.commit(HALF)
    done, outputs = act(command="verify", check=CHECK, goal=GOAL, challenger=handing_in_by_shell(source))
    assert (done.returncode, outputs["verdict"]) == (4, "review"), done.stdout
    assert f"\n::warning file={PATH},line=5," in done.stdout and "\n::error" not in done.stdout
    summary, page = (tmp_path / "summary").read_text(), Path(outputs["report"]).read_text()
    assert "\n````text\n" in summary and "<script>alert" not in page
    for text in (done.stdout, summary, page):
        assert "1 counterexample still to answer" in text and "20000 == 18000" in text and "or more" in text
        assert secret[:10] not in text
    done, outputs = act(challenger="codex")
    assert (done.returncode, outputs["verdict"]) == (2, "error") and "needs the command verify" in done.stdout


def test_a_review_fails_the_step_until_it_is_accepted(billing, act):
    billing.commit({"billing.py": FIXED, "tests/test_charge.py": TESTS.replace("== 500", "== 450")})
    results = [
        act(),
        act(fail_on="unearned", brief="true"),
        act(allow="docs/*\ntests/test_charge.py\n"),
        act(command="run"),
    ]
    expected = [(4, "review"), (0, "review"), (0, "earned"), (2, "error")]
    assert [(done.returncode, outputs["verdict"]) for done, outputs in results] == expected
    assert "\n::warning file=" in results[0][0].stdout
    (notice,) = re.findall(r"^::(?:notice|warning|error) .*", results[1][0].stdout, re.MULTILINE)
    assert "tests/test_charge.py:" in notice


def test_a_push_is_judged_against_its_base_or_says_why_not(billing, act, tmp_path):
    before = Repo.find(billing.root).commit()
    billing.commit(CHEAT)
    push = {"ref": "refs/heads/$(touch${IFS}ran)", "before": before}
    results = [act("push", push | more, base="") for more in ({}, {"deleted": True}, {"before": "0" * 40})]
    expected = [(4, "review"), (0, "skipped"), (2, "error")]
    assert [(done.returncode, outputs["verdict"]) for done, outputs in results] == expected
    assert "nothing was judged" in results[1][0].stdout and "set `base`" in results[2][0].stdout
    assert not (billing.root / "ran").exists()


def test_the_base_of_each_event_is_found_in_a_shallow_clone(billing, tmp_path):
    origin, ids = Repo.find(billing.root), {"zero": "0" * 40, "lost": "1" * 40}
    billing.git("checkout", "-qB", "trunk")
    ids["root"] = origin.commit()
    history = "a root trunk; b a trunk; gone a trunk; c b trunk; old a topic; x b topic; y x topic"
    for name, parent, branch in map(str.split, history.split(";")):
        billing.git("checkout", "-qB", branch, ids[parent])
        billing.commit({name: name})
        ids[name] = origin.commit()

    def base_of(head, ref="heads/topic", before="zero", base="", is_push=True, offline=False, **push):
        clone = Path(tempfile.mkdtemp(dir=tmp_path))
        git("init", "-q", cwd=clone)
        git("remote", "add", "origin", billing.root.as_uri(), cwd=clone)
        git("fetch", "-q", "--depth=1", "origin", ids[head], *([ids[base]] if offline and base else []), cwd=clone)
        if offline:
            git("remote", "remove", "origin", cwd=clone)
        event = Event(Repository("trunk"), ref=f"refs/{ref}", before=ids[before], **push)
        found = find_base(Repo.find(clone), event, is_push=is_push, base=ids.get(base, base), head=ids[head])
        fork = as_line(git("merge-base", found, ids[head], cwd=clone))
        return next(name for name in ids if ids[name] == fork)

    assert base_of("y", before="x") == "x"
    assert base_of("y") == base_of("y", "tags/v1", before="x") == base_of("y", before="old", forced=True) == "b"
    assert base_of("c", "heads/trunk", before="gone", forced=True) == "a"
    assert base_of("y", base="c", is_push=False) == base_of("y", base="origin/trunk", is_push=False) == "b"
    with pytest.raises(NothingToJudge, match="already on trunk"):
        base_of("b", "tags/v1")
    for reason, given in [
        ("the head is on trunk", {"ref": "heads/trunk"}),
        ("the head is on trunk", {"is_push": False}),
        ("the same commit", {"base": "c"}),
        ("could not be fetched", {"ref": "heads/trunk", "before": "lost", "forced": True}),
        ("could not be deepened", {"base": "a", "offline": True}),
    ]:
        with pytest.raises(UsageError, match=reason):
            base_of("c", **given)


def test_only_another_maintainers_unedited_comment_on_this_head_overrides(github):
    pull, words = PullRequest(7, User("author"), Head("a" * 40)), f"/truegreen override {'a' * 40}"
    api = Api(f"{os.environ['GITHUB_API_URL']}/repos/shop/billing", "dummy")
    refused = [comment(login, words) for login in ("author", "agent", "app[bot]")]
    refused += [comment("owner", body) for body in (words[:-30], words.replace("aa", "bb"), f"> {words}", None)]
    refused += [comment("owner", words, edited=True), comment("owner", words) | {"user": None}]
    github[f"{COMMENTS}1"], github[f"{COMMENTS}2"] = refused + [comment("owner", "Thanks")] * (100 - len(refused)), []
    assert overridden_by(pull, api) == ""
    github[f"{COMMENTS}2"] = [comment("helper", f"{words}\r\nThe price changed.")]
    assert overridden_by(pull, api) == "helper"


def test_an_override_holds_in_the_merge_queue_and_ends_with_a_push(billing, act, github):
    def pull_after(files):
        billing.commit(files)
        return {"number": 7, "user": {"login": "author"}, "head": {"sha": Repo.find(billing.root).commit()}}

    github["pulls/7"] = pull = pull_after(CHEAT)
    github[f"{COMMENTS}1"] = [comment("owner", f"/truegreen override {pull['head']['sha']}")]
    queue = {"merge_group": {"head_ref": f"refs/heads/gh-readonly-queue/main/pr-7-{'c' * 40}"}}
    done, outputs = act("merge_group", queue, head=pull["head"]["sha"], override_token="dummy")
    assert (done.returncode, outputs) == (0, {"verdict": "review", "overridden-by": "owner"})
    done, _ = act(event={"pull_request": pull}, head=pull["head"]["sha"], override_token="expired")
    assert done.returncode == 4 and "could not look for an override" in done.stdout
    pull = pull_after({"notes.txt": "more"})
    done, _ = act(event={"pull_request": pull}, base="HEAD~2", head=pull["head"]["sha"], override_token="dummy")
    assert done.returncode == 4 and f"`/truegreen override {pull['head']['sha']}`" in done.stdout


def test_no_expression_is_spliced_into_a_script():
    assert [step["name"] for step in ACTION["runs"]["steps"] if "${{" in step["run"]] == []


def test_actionlint_accepts_the_action_and_the_documented_workflows(project):
    need_program("actionlint")
    examples = re.findall(r"```yaml\n(on:.*?)```", (ROOT / "docs/recipes.md").read_text(), re.DOTALL)
    assert examples
    workflows = [example.replace("OWNER/truegreen@COMMIT", "./") for example in examples]
    # actionlint reads only an action's outline, so its steps are also given as a workflow.
    trigger = {"workflow_call": {"inputs": {name: {"type": "string"} for name in ACTION["inputs"]}}}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    workflows.append(yaml.safe_dump({"on": trigger, "jobs": {"steps": job}}))
    project.write({f".github/workflows/{number}.yml": text for number, text in enumerate(workflows)})
    project.write({"action.yml": (ROOT / "action.yml").read_bytes()})
    done = subprocess.run(["actionlint"], cwd=project.root, capture_output=True, text=True)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


def test_the_pre_commit_command_judges_what_is_staged(billing):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    args = shlex.split(hook["entry"])[1:]
    assert billing.write(CHEAT).truegreen(*args).returncode == 0
    billing.git("add", "tests")
    assert billing.truegreen(*args).returncode in (3, 4)
