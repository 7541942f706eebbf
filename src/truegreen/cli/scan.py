from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from truegreen.api.scan import scan
from truegreen.cli import options
from truegreen.core.errors import UsageError, explain
from truegreen.core.verdict import Verdict
from truegreen.judge.judgement import Judgement
from truegreen.reports.terminal import Terminal, show_judgement


def configure(parser: ArgumentParser) -> None:
    options.add(parser, options.EVERYDAY, "--staged", "--base", "--head", "--allow")
    options.add(parser, "the result", "--json", "--format", "--fail-on")
    options.add(parser, "the check", "--check", "--protect")


def execute(args: Namespace) -> int:
    return conclude(lambda: scan(**options.keywords(args, "fail_on", "format")), args)


def conclude(judge: Callable[[], Judgement], args: Namespace, *, can_accept: bool = False) -> int:
    """Get the judgement, print it in the format that was asked for, and give the exit code."""
    if args.json and args.format not in (None, "json"):
        raise UsageError(f"give either --json or --format {args.format}, not both")
    try:
        judgement = judge()
    except Exception as error:
        _print_error(explain(error), args.format)
        raise
    _print(judgement, "json" if args.json else args.format)
    if not args.json and args.format in (None, "text"):
        if can_accept and judgement.verdict is Verdict.REVIEW:
            Terminal().line(("\nNext: ", "bold"), "if the change is right, truegreen accept")
        options.point_to_explain(judgement.findings)
    return options.exit_code(judgement.verdict, args)


def _print(judgement: Judgement, form: str | None) -> None:
    """Print the judgement. Each format is imported only when needed, because a scan runs on every commit."""
    if form == "json":
        options.print_json(judgement)
    elif form == "sarif":
        from truegreen.reports.sarif import sarif

        sys.stdout.write(sarif(judgement))
    elif form == "markdown":
        from truegreen.reports.markdown import markdown

        sys.stdout.write(markdown(judgement))
    elif form == "github-brief" and judgement.verdict is Verdict.REVIEW:
        from truegreen.reports.github import add_to_summary, brief_command
        from truegreen.reports.markdown import brief_markdown

        sys.stdout.write(brief_command(judgement))
        add_to_summary(brief_markdown(judgement))
    elif form in ("github", "github-brief"):
        from truegreen.reports.github import add_to_summary, workflow_commands
        from truegreen.reports.markdown import markdown

        sys.stdout.write(workflow_commands(judgement))
        add_to_summary(markdown(judgement))
    else:
        show_judgement(Terminal(), judgement)


def _print_error(reason: str, form: str | None) -> None:
    """Print an error. `boundary` handles JSON. SARIF gets nothing, because an empty log would close open alerts."""
    from truegreen.masking import Masker
    from truegreen.reports.github import add_to_summary, command
    from truegreen.reports.markdown import opening

    reason = Masker.at()(reason)
    if form == "markdown":
        print(opening("error", reason))
    elif form in ("github", "github-brief"):
        sys.stdout.write(command("error", reason, title="truegreen: error"))
        add_to_summary(opening("error", reason) + "\n")
