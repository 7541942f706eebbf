"""The list of commands. Each is the module of its name, with `configure(parser)` and `execute(args)`."""

GROUPS = {
    "Everyday": {
        "run": "have an agent work on a goal or a plan until the check passes honestly",
        "verify": "judge a change by running its tests, old and new",
        "scan": "judge a change by reading it; runs none of its code",
        "explain": "say what a verdict or a finding means, and what to do",
    },
    "After a run": {
        "show": "show a run or a plan, or one of its prompts or diffs",
        "accept": "accept a change that awaits review",
        "reply": "answer the agent, or send a change back; the run goes on",
        "resume": "go on with a run or a plan that stopped",
        "apply": "put a run's change into the working tree",
        "undo": "take an applied change out of the working tree",
        "report": "write an HTML page or a pull request description",
        "runs": "list recorded runs and plans",
    },
    "Setting up": {
        "demo": "see truegreen catch scripted agents that cheat; needs no key",
        "init": "write a commented truegreen.toml",
        "doctor": "test that git, the check, the agent and the sandbox work",
        "hooks": "protect the tests inside the agent that you already use",
        "rules": "list the project's rules, or check that none is broken",
        "completion": "print a completion script for bash, zsh or fish",
    },
    "Other": {
        "batch": "run many tasks, here or on a cluster, and compare agents",
        "clean": "remove temporary copies and, if asked, records",
        "hook": "answer one call from an agent program; `hooks install` sets this up",
    },
}
COMMANDS = {name: summary for group in GROUPS.values() for name, summary in group.items()}
