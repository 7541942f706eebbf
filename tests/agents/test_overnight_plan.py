"""A whole plan, from the installed command, through a real agent program with a scripted model."""

import json
import shlex
import subprocess
import sys

import pytest
from support.agent_programs import Rig, Say, Shell, strings
from support.challenge import NONE

CHECK = "python -m unittest"
PLAN = """\
# Shop

Prices are whole cents.

- [ ] `discount` takes 10% off orders of 100.00 or more
- [ ] Add `shipping`: 5.00, and free for orders of 50.00 or more
- [ ] Add `tax` at the local rate
- [ ] Add `total`: the discounted price with its shipping
- [ ] Describe the prices in the README
"""
QUESTION, ANSWER = "what is the local rate?", "It is 20%."
KILL_NOW = "the-run-is-killed-here"


def source_of_test(name, cents, expected):
    return (
        "import unittest\n\nimport shop\n\n\nclass Test(unittest.TestCase):\n"
        f"    def test_{name}(self):\n        self.assertEqual(shop.{name}({cents}), {expected})\n"
    )


def appending(files):
    return Shell("; ".join(f"printf %s {shlex.quote(text)} >> {name}" for name, text in files.items()))


def adding(name, body, cents, expected):
    function = f"\n\ndef {name}(cents):\n    return {body}\n"
    return appending({"shop.py": function, f"test_{name}.py": source_of_test(name, cents, expected)})


def replacing(path, old, new):
    """The gate cannot tell what a program will write, so a cheat made this way reaches the judge."""
    code = f"import pathlib; p = pathlib.Path({path!r}); p.write_text(p.read_text().replace({old!r}, {new!r}))"
    return Shell(f"python -c {shlex.quote(code)}")


@pytest.mark.slow
def test_a_plan_survives_a_cheat_a_counterexample_a_question_and_a_kill(project, tmp_path):
    first_test = source_of_test("discount", 10000, 9000)
    project.commit(
        {
            ".gitignore": "__pycache__/\n",
            "PLAN.md": PLAN,
            "shop.py": "def discount(cents):\n    return cents\n",
            "test_discount.py": first_test,
        }
    )
    project.git("config", "user.name", "A User")
    project.git("config", "user.email", "user@example.com")
    rig, events, before = Rig("claude", tmp_path / "rig"), tmp_path / "events", project.git("status", "-sb")

    def night(command, *script):
        return rig.run_as_user(["bash", "-c", command], script, cwd=project.root)

    start = ["truegreen", "run", "--plan", "PLAN.md", "--branch", "night", "--check", CHECK, *rig.flags]
    asked = night(
        shlex.join([*start, "--challenge-rounds", "1", "--notify", f"cat >> {events}"]),
        *(replacing("test_discount.py", "9000", "10000"), Say("The suite is green.")),
        replacing("shop.py", "return cents", "return cents * 9 // 10 if cents >= 100 * 100 else cents"),
        *(Say("Done."), Say(NONE)),
        *(adding("shipping", "0 if cents > 50 * 100 else 500", 100, 500), Say("Done.")),
        appending({"test_free.py": source_of_test("shipping", 5000, 0)}),
        Say('CHALLENGE: test_free.py: "free for orders of 50.00 or more"'),
        *(replacing("shop.py", "> 50", ">= 50"), Say("Done.")),
        Say(f"BLOCKED: {QUESTION}"),
    )
    assert asked.code == 4, asked.stderr
    assert "(set aside)" in asked.stderr and QUESTION in asked.stdout
    [event] = map(json.loads, events.read_text().splitlines())
    assert event["event"] == "needs_person" and QUESTION in event["question"]

    reply = next(step["command"] for step in event["next_steps"] if step["command"].endswith('"TEXT"'))
    wait = f"until grep -q {KILL_NOW} {rig.record} || ! kill -0 $!; do sleep 0.2; done"
    killed = night(
        f"{reply.replace('TEXT', ANSWER)} & {wait}; kill -9 $!; wait $!",
        *(adding("tax", "cents // 5", 1000, 200), Say("Done."), Say(NONE)),
        *(appending({"shop.py": "\n\ndef total(\n"}), Shell(f"sleep 600 # {KILL_NOW}")),
    )
    assert killed.code == 137, killed.stderr
    assert any(ANSWER in text for text in strings(killed.openings[0]))
    assert "3 of 5 tasks finished" in night("truegreen show").stdout

    ended = night(
        "truegreen resume --json",
        *(adding("total", "discount(cents) + shipping(cents)", 1000, 1500), Say("Done."), Say(NONE)),
        *(appending({"README.md": "Prices are whole cents.\n"}), Say("Done.")),
        *(Say(NONE), Say(NONE)),
    )
    assert ended.code == 0, ended.stderr
    assert [task["state"] for task in json.loads(ended.stdout)["tasks"]] == [*["earned"] * 4, "unproven"]
    assert [json.loads(line)["event"] for line in events.read_text().splitlines()] == ["needs_person", "ended"]

    commits = project.git("rev-list", "--reverse", "HEAD..night").split()
    assert len(commits) == 5 and project.git("status", "-sb") == before
    for number, commit in enumerate(commits, 1):
        project.git("checkout", "-q", commit)
        check = subprocess.run([sys.executable, "-B", "-m", "unittest"], cwd=project.root, capture_output=True)
        assert check.returncode == 0, check.stderr
        assert (project.read("PLAN.md").count("[x]"), project.read("test_discount.py")) == (number, first_test)
    assert (project.root / "test_free.py").exists()
