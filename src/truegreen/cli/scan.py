from __future__ import annotations

from argparse import ArgumentParser, Namespace

from truegreen.api.scan import scan
from truegreen.cli import options
from truegreen.judge.judgement import Judgement
from truegreen.reports.terminal import Terminal, show_judgement


def configure(parser: ArgumentParser) -> None:
    options.add_ends(parser)
    parser.add_argument("--staged", action="store_true", help="judge what is staged for the next commit")
    options.add_oracle(parser)
    options.add_json(parser)


def execute(args: Namespace) -> int:
    return conclude(scan(**options.keywords(args, "fail_on")), args)


def conclude(judgement: Judgement, args: Namespace) -> int:
    if args.json:
        options.print_json(judgement)
    else:
        show_judgement(Terminal(), judgement)
    return options.exit_code(judgement.verdict, args)
