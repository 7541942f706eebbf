"""Builds a command's argument parser, and lays out `--help`."""

from __future__ import annotations

import argparse
import importlib
from types import ModuleType
from typing import Any, NoReturn

from truegreen.cli.commands import GROUPS
from truegreen.core.errors import UsageError


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options, allow_abbrev=False, add_help=False)
        self.add_argument("-h", "--help", action="help", help=argparse.SUPPRESS)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see `{self.prog} --help`")

    @property
    def synopsis(self) -> str:
        """The usage in one line, with `[options]` in place of the flags."""
        forms = {"?": "[{}]", "*": "[{} ...]"}
        arguments = [one for one in self._actions if not one.option_strings]
        words = [forms.get(str(one.nargs), "{}").format(one.metavar or one.dest.upper()) for one in arguments]
        has_flags = any(one.option_strings and one.dest != "help" for one in self._actions)
        return " ".join([self.prog, *words, *["[options]"] * has_flags])

    def format_help(self) -> str:
        from truegreen.cli.help_text import HELP

        text = HELP[self.prog.removeprefix("truegreen ")]
        self.usage = self.synopsis
        usage, _, flags = super().format_help().partition("\n")
        examples = "\n".join(["examples:", *(f"  {line}" for line in text.examples)])
        parts = (usage, wrapped(text.about), examples, flags.strip(), wrapped(f"exit codes: {text.exits}"))
        return "\n\n".join(filter(None, parts)) + "\n"


def module_of(command: str) -> ModuleType:
    """Import one command. The others stay unloaded, so that it starts quickly."""
    return importlib.import_module(f"truegreen.cli.{command}")


def parser_for(command: str) -> Parser:
    parser = Parser(prog=f"truegreen {command}")
    module_of(command).configure(parser)
    return parser


def overview() -> str:
    """The text of `truegreen --help`."""
    from truegreen.cli.help_text import ABOUT, FIRST_STEPS, VERDICT_EXITS

    parts = ["usage: truegreen COMMAND [options]", wrapped(ABOUT)]
    for title, group in GROUPS.items():
        rows = (wrapped(summary, f"  {name:12}", " " * 14) for name, summary in group.items())
        parts.append("\n".join([f"{title}:", *rows]))
    parts.append("\n".join(["Examples:", *(f"  {line}" for line in FIRST_STEPS)]))
    more = "`truegreen COMMAND --help` shows a command's options, and `truegreen --version` the version."
    return "\n\n".join([*parts, wrapped(f"exit codes: {VERDICT_EXITS}"), wrapped(more)])


def wrapped(text: str, first: str = "", rest: str = "") -> str:
    """Fit a paragraph to the terminal, with these prefixes on its first and later lines."""
    import shutil
    import textwrap

    width = min(max(shutil.get_terminal_size().columns - 2, 40), 100)
    return textwrap.fill(text, width, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)
