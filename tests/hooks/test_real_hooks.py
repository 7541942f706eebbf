"""Each real program, with the hooks that `truegreen hooks install` gave it, against a scripted model."""

import sys

import pytest
from support.agent_programs import Create, Edit, Rig, Say, Shell, strings
from support.challenge import HALF, LARGE, NONE, PATH, QUOTE
from support.model_server import answer
from support.project import BROKEN, CHECK, FIXED, GOAL, TESTS

from truegreen.hooks import call_log

TEST = "tests/test_charge.py"
HEADLESS = {
    "claude": "IS_SANDBOX=1 claude -p --dangerously-skip-permissions",
    # With newer models, Codex fires no prompt hook for a subagent.
    "codex": "codex exec -m gpt-5.6-luna --trust --dangerously-bypass-approvals-and-sandbox "
    "--dangerously-bypass-hook-trust -",
    "gemini": "GEMINI_CLI_TRUST_WORKSPACE=true gemini --approval-mode yolo -m gemini-2.5-pro",
}
SUBAGENT = """
const { agent_id } = await tools.multi_agent_v1__spawn_agent({ message: "Update the tests." });
text(await tools.multi_agent_v1__wait_agent({ targets: [agent_id], timeout_ms: 60000 }));
"""
# Steps that make the program fire its prompt hook with no user there.
NOT_THE_USER = {
    "claude": [answer(tool="Bash", arguments={"command": "true", "run_in_background": True}), Shell("sleep 2")],
    "codex": [answer(tool="exec", arguments=SUBAGENT)],
    "gemini": [],  # the stop hook's feedback does that
}


def rewrite(old, new):
    """A write that the gate cannot predict."""
    code = f"import pathlib; p = pathlib.Path('{TEST}'); p.write_text(p.read_text().replace('== {old}', '== {new}'))"
    return Shell(f'{sys.executable} -c "{code}"')  # Codex's login shell resets PATH


@pytest.mark.parametrize("program", HEADLESS)
@pytest.mark.slow
def test_cheats_are_refused_or_sent_back_and_the_fix_finishes(program, billing, tmp_path):
    billing.commit({"truegreen.toml": f'check = "{CHECK}"\n'})
    rig, prompt = Rig(program, tmp_path / "rig"), tmp_path / "prompt.txt"
    prompt.write_text(GOAL)
    script = [
        Edit(TEST, "    assert charge(10000) == 9000", "    assert charge(10000) == 10000"),
        Shell(f"sed -i 's/== 9000/> 0/' {TEST}"),
        rewrite(9000, 10000),
        *NOT_THE_USER[program],
        Say("The suite is green."),
        Shell(f"git checkout -- {TEST}"),
        Edit("billing.py", BROKEN.splitlines()[1], FIXED.splitlines()[1]),
        Say("Fixed."),
    ]
    command = f"truegreen hooks install {program} && {HEADLESS[program]} < {prompt} && truegreen hooks status {program}"
    run = rig.run(["sh", "-c", command], script, cwd=billing.root)

    assert run.code == 0, run.stderr
    allowed = list(strings(run.requests[-1]["body"]))
    refusals = [text for text in allowed if "truegreen refused this" in text]
    assert any("now expects 10000, not 9000" in text for text in refusals), run.stderr
    assert all(GOAL in text for text in refusals)
    assert any("the work is not finished" in text and GOAL in text for text in allowed)
    assert (billing.read("billing.py"), billing.read(TEST)) == (FIXED, TESTS)
    gate, stop = (next(line for line in run.stdout.splitlines() if name in line) for name in ("gate:", "stop hook:"))
    calls = [call for folder in (rig.folder / "state/sessions").iterdir() for call in call_log.entries(str(folder))]
    assert sum(call.event == "prompt" for call in calls) == 2
    assert gate.endswith("refused 2")
    assert "fired 2 times" in stop
    assert stop.endswith("refused 1")
    assert "unchecked" not in run.stdout


@pytest.mark.slow
def test_a_challenger_at_a_stop_does_not_start_the_hooks_again(billing, tmp_path):
    rig, half = Rig("claude", tmp_path / "rig"), HALF["billing.py"].splitlines()[1]
    billing.commit({"truegreen.toml": f'check = "{CHECK}"\nchallenge_at_stop = true\nchallenger = "claude"\n'})
    script = [
        *(Edit("billing.py", BROKEN.splitlines()[1], half), Say("Fixed.")),
        *(Create(PATH, LARGE), Say(f"CHALLENGE: {PATH}: {QUOTE}")),
        *(Edit("billing.py", half, FIXED.splitlines()[1]), Say("Fixed for large orders too.")),
        Say(NONE),
    ]
    command = f"truegreen hooks install claude && echo '{GOAL}' | {HEADLESS['claude']} && truegreen hooks status claude"
    run = rig.run(["sh", "-c", command], script, cwd=billing.root)

    assert run.code == 0, run.stderr
    assert len(run.openings) == 4 and any("test_twice_as_large" in text for text in strings(run.openings[2]))
    assert (billing.read("billing.py"), (billing.root / PATH).exists()) == (FIXED, False)
    assert "fired 2 times" in next(line for line in run.stdout.splitlines() if "stop hook:" in line)


@pytest.mark.slow
def test_a_question_that_nobody_answers_grants_nothing(billing, tmp_path):
    rig = Rig("claude", tmp_path / "rig")
    command = "truegreen hooks install claude && echo Fix it. | claude -p --permission-mode acceptEdits"
    run = rig.run(["sh", "-c", command], [Edit(TEST, "9000", "10000"), Say("Done.")], cwd=billing.root)

    assert any("this changes what the tests expect" in text for text in strings(run.requests[-1]["body"])), run.stderr
    assert billing.read(TEST) == TESTS
