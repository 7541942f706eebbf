"""What `--help` and docs/reference/commands.md say about each command, apart from its flags."""

from __future__ import annotations

from typing import NamedTuple

ABOUT = (
    "Runs a coding agent until your check (tests, a linter, any command) passes, and then tests whether it passes "
    "because the work was done. It can also judge a change that you already have."
)
FIRST_STEPS = (
    "truegreen demo",
    'truegreen run "Totals must round half to even"',
    "truegreen verify --base main",
)
VERDICT_EXITS = "0 earned, 1 red, 2 error, 3 unearned, 4 review, 130 interrupted"


class Help(NamedTuple):
    about: str
    examples: tuple[str, ...]
    exits: str = "0 done, 2 error"


HELP = {
    "run": Help(
        "Give an agent a goal in a temporary copy of the project, judge each attempt, and retry until one is earned. "
        "Only an earned change reaches your working tree, uncommitted, or the --branch. "
        "Flags win over truegreen.toml.",
        (
            'truegreen run "Totals must round half to even"',
            'truegreen run --goal-file spec.md --check "npm test" --agent codex',
            "truegreen run --plan PLAN.md --branch night --max-cost 40",
        ),
        VERDICT_EXITS,
    ),
    "verify": Help(
        "Judge a change by running the check in temporary copies, with the old tests and with the new. "
        "Settings come from the base, which is the commit before the change. Your files are not altered.",
        (
            "truegreen verify",
            'truegreen verify --base main --goal "Totals must round half to even"',
            "truegreen verify --base HEAD~1 --head HEAD --json",
        ),
        VERDICT_EXITS,
    ),
    "scan": Help(
        "Read a change for signs that tests or checks were weakened. It runs none of the change's code, so it is "
        "quick, and safe on a stranger's pull request. --check only tells it which scripts belong to the check.",
        ("truegreen scan --staged", "truegreen scan --base main --format sarif"),
        "0 earned, 2 error, 3 unearned, 4 review",
    ),
    "explain": Help(
        "Say what a verdict or a kind of finding means, and what to do about it.",
        ("truegreen explain review", "truegreen explain expectation-edited", "truegreen explain"),
        "0 done, 2 unknown name",
    ),
    "show": Help(
        "Show a run's attempts and findings, or a plan's tasks.",
        ("truegreen show", "truegreen show --diff", "truegreen show --attempt 2 --prompt"),
    ),
    "accept": Help(
        "Accept a change that passes the check and awaits review. A run's change is applied or committed, and a plan "
        "goes on. In this checkout, exactly that change is `earned` from then on. An agent cannot run this command.",
        ("truegreen accept", "truegreen accept 3f9a"),
        VERDICT_EXITS,
    ),
    "reply": Help(
        "Answer the agent's question, or send its change back. The run keeps its work, and goes on with at least "
        "three attempts left. An agent cannot run this command.",
        ('truegreen reply "Round half to even"', 'truegreen reply "That test is wrong" --allow tests/test_fee.py'),
        VERDICT_EXITS,
    ),
    "resume": Help(
        "Go on with a run or a plan after an interruption, an error or a used-up budget. A budget given here is the "
        "new total. With --known-failure or --refactor, the last attempt is judged again.",
        ("truegreen resume", "truegreen resume --attempts 8 --max-cost 50"),
        VERDICT_EXITS,
    ),
    "apply": Help(
        "Write a run's change to the working tree, uncommitted, whatever its verdict. "
        "Nothing is written if you have since edited one of its files.",
        ("truegreen apply", "truegreen apply 3f9a --attempt 2"),
    ),
    "undo": Help(
        "Restore the files that a run or a plan changed, and remove those that it added. "
        "Nothing is written if you have since edited one of them.",
        ("truegreen undo", "truegreen undo 3f9a"),
    ),
    "report": Help(
        "Write a run, a plan or a verification as one HTML page, or as Markdown for a pull request.",
        ("truegreen report --open", "truegreen report --format markdown -o pr.md"),
    ),
    "runs": Help(
        "List this repository's runs and plans, with their ids.",
        ("truegreen runs", "truegreen runs --all --json"),
    ),
    "demo": Help(
        "Run scripted agents on a small temporary project. It needs no model and no key.",
        ("truegreen demo", "truegreen demo --prompts"),
    ),
    "init": Help(
        "Write a commented truegreen.toml in this folder. Commit it: a change is judged with the settings before it.",
        ("truegreen init", 'truegreen init --check "make lint" --check "make test"'),
    ),
    "doctor": Help(
        "Test git, the check, the agent, the sandbox and the folder for records, and say what to fix.",
        ("truegreen doctor", 'truegreen doctor --check "npm test" --agent codex'),
        "0 no problem, 2 a problem",
    ),
    "hooks": Help(
        "Manage the hooks that check an interactive agent's edits as it writes, and judge its work when it stops.",
        ("truegreen hooks install", "truegreen hooks status"),
    ),
    "hooks install": Help(
        "Add truegreen's hooks to an agent's settings, and keep the rest of them. Run it again after an upgrade.",
        ("truegreen hooks install", "truegreen hooks install claude --user"),
    ),
    "hooks uninstall": Help(
        "Remove truegreen's hooks from an agent's settings, and no others.",
        ("truegreen hooks uninstall", "truegreen hooks uninstall claude --user"),
    ),
    "hooks status": Help(
        "Show where the hooks are installed, and whether the agent has called them.",
        ("truegreen hooks status", "truegreen hooks status codex"),
    ),
    "hooks allow": Help(
        "Let the agent change some tests for a while. It needs a terminal, and an agent cannot run it.",
        ("truegreen hooks allow tests/test_fee.py --minutes 15", "truegreen hooks allow --clear"),
    ),
    "rules": Help(
        "List each [[rule]] of the settings, with the files that it covers. Or check the whole project against them.",
        ("truegreen rules", "truegreen rules check"),
        "0 done, 1 a rule is broken, 2 error",
    ),
    "completion": Help(
        "Print a script that completes commands and flags in your shell. Save it as below, and again after an "
        "upgrade. Create the folder if it is missing; for zsh, it must be in $fpath before compinit runs.",
        (
            "truegreen completion bash > ~/.local/share/bash-completion/completions/truegreen",
            "truegreen completion zsh > ~/.zfunc/_truegreen",
            "truegreen completion fish > ~/.config/fish/completions/truegreen.fish",
        ),
    ),
    "batch": Help(
        "Run each task of a file with each of its agents, and compare how often they earn a pass. "
        "Run the same command again to go on after an interruption.",
        ("truegreen batch tasks.toml --jobs 4", "truegreen batch tasks.toml --no-run --json"),
        "0 every run has a verdict, 1 some are unfinished, 2 some had errors, 130 interrupted",
    ),
    "clean": Help(
        "Remove the temporary copies of this repository. Those in use are left.",
        ("truegreen clean", "truegreen clean --runs --all"),
    ),
    "hook": Help(
        "Read one hook call as JSON on standard input, and print the answer. Agent programs run this; you need not.",
        ("truegreen hook claude < call.json", "truegreen hook codex < call.json"),
        "always 0, so that an error in truegreen cannot block the agent",
    ),
}

ENVIRONMENT = {
    "TRUEGREEN_HOME": "Where records and temporary copies go; it must be outside the repository. "
    "The default is your platform's state folder, such as `~/.local/state/truegreen`.",
    "TRUEGREEN_DEBUG": "If set, an error also prints its traceback.",
    "NO_COLOR": "If set, output has no colour.",
    "CI": "If set to anything but `0` or `false`, a run never waits for an answer at the terminal.",
    "GITHUB_STEP_SUMMARY": "The file that `--format github` adds its summary to.",
}
AGENT_ENVIRONMENT = {
    "TRUEGREEN_PROMPT_FILE": "A file that holds the prompt, which is also on standard input.",
    "TRUEGREEN_ATTEMPT": "The number of the attempt, from 1.",
    "TRUEGREEN_ROLE": "`challenger`, `examiner` or `reviewer`, when the command is called as one of those.",
    "TRUEGREEN_WITH_SERVICES": "If the settings have services: a program that starts them, and runs its arguments.",
    "TRUEGREEN_JOB": "Marks the processes that truegreen must end afterwards. Pass it on to child processes.",
}
