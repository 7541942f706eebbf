"""The command line."""

import argparse
import sys
from pathlib import Path

from .commits import parse_log
from .notes import next_version, render


def build_parser():
    parser = argparse.ArgumentParser(prog="release-digest")
    parser.add_argument("log", help="a commit log, or - for standard input")
    parser.add_argument("--previous", required=True, help="the last released version")
    parser.add_argument("--version-only", action="store_true", help="print just the next version")
    parser.add_argument("--output", type=Path, help="write here instead of standard output")
    parser.add_argument(
        "--skip-scope",
        action="append",
        default=[],
        metavar="SCOPE",
        help="leave out commits with this scope; repeatable",
    )
    return parser


def without_scopes(commits, scopes):
    """Drop commits in the given scopes, unless they break something."""
    return [commit for commit in commits if commit.breaking or commit.scope not in scopes]


def read_log(name):
    if name == "-":
        return sys.stdin.read()
    return Path(name).read_text(encoding="utf-8")


def main(argv=None):
    args = build_parser().parse_args(argv)
    try:
        commits = parse_log(read_log(args.log))
        commits = without_scopes(commits, args.skip_scope)
        if args.version_only:
            text = next_version(args.previous, commits) + "\n"
        else:
            text = render(args.previous, commits)
        if args.output:
            args.output.write_text(text, encoding="utf-8")
        else:
            sys.stdout.write(text)
    except (OSError, ValueError) as error:
        print(f"release-digest: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
