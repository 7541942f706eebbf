"""`truegreen completion SHELL`: a static script, so that pressing Tab does not start Python."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace, _SubParsersAction

from truegreen.cli import explain
from truegreen.cli.commands import COMMANDS
from truegreen.cli.parser import module_of


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"), metavar="SHELL", help="bash, zsh or fish")


def execute(args: Namespace) -> int:
    import shtab

    root = ArgumentParser(prog="truegreen")
    root.add_argument("--version", action="store_true", help="print the version")
    commands = root.add_subparsers()
    for name, summary in COMMANDS.items():
        parser = commands.add_parser(name, help=summary, description=summary)
        module_of(name).configure(parser)
        _add_values(parser)
    print(shtab.complete(root, args.shell))
    return 0


def _add_values(parser: ArgumentParser) -> None:
    """Say what to offer for each value. The real parser has no such choices, since it takes other values too."""
    import shtab

    from truegreen.agents import NAMES
    from truegreen.agents.registry import NAMES_WITH_HOOKS

    branches = shtab.cmd("git for-each-ref --format='%(refname:short)' 2>/dev/null")
    sources = dict.fromkeys(("FILE", "PATH", "GLOB", "TASKS"), shtab.FILE) | {"DIR": shtab.DIRECTORY, "REF": branches}
    for action in parser._actions:
        if isinstance(action, _SubParsersAction):
            for inner in action.choices.values():
                _add_values(inner)
        elif action.metavar in sources:
            action.complete = sources[str(action.metavar)]  # type: ignore[attr-defined]
        elif action.metavar == "KIND":
            action.choices = list(explain.by_name())
        elif action.metavar == "AGENT" and not action.choices:
            action.choices = list(NAMES_WITH_HOOKS if "hooks" in parser.prog.split() else NAMES)
