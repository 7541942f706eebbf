"""Command line entry point."""

import argparse
import sys
from pathlib import Path

from .plan import carry_out, make_plan


def build_parser():
    parser = argparse.ArgumentParser(prog="photo-sorter")
    parser.add_argument("source", type=Path)
    parser.add_argument("library", type=Path)
    parser.add_argument("--dry-run", action="store_true", help="only show what would happen")
    parser.add_argument("--copy", action="store_true", help="keep the originals")
    return parser


def describe(plan, source, library):
    for move in plan.moves:
        old = move.source.relative_to(source).as_posix()
        new = move.target.relative_to(library).as_posix()
        yield f"{old} -> {new}"
    yield f"{len(plan.moves)} sorted, {len(plan.duplicates)} duplicates"


def folder_problem(source, library):
    """Why these two folders cannot be used, or None if they can."""
    if not source.is_dir():
        return f"not a folder: {source}"
    if library.exists() and not library.is_dir():
        return f"not a folder: {library}"
    if library.resolve().is_relative_to(source.resolve()):
        return "the library must be outside the source folder"
    return None


def main(argv=None):
    args = build_parser().parse_args(argv)
    if problem := folder_problem(args.source, args.library):
        print(f"photo-sorter: {problem}", file=sys.stderr)
        return 2
    plan = make_plan(args.source, args.library)
    if not args.dry_run:
        carry_out(plan, copy=args.copy)
    for line in describe(plan, args.source, args.library):
        print(line)
    return 0


if __name__ == "__main__":
    sys.exit(main())
