"""Command line entry point."""

import argparse
import json
import sys

from .digest import summarise
from .parse import parse_lines


def render(summary):
    lines = [
        f"requests: {summary['requests']} ({summary['skipped']} skipped)",
        f"errors: {summary['errors']}",
        f"bytes: {summary['bytes']}",
        f"latency: p50 {summary['p50']} ms, p95 {summary['p95']} ms",
        "",
        "top routes",
    ]
    lines += [f"{count:>5}  {route}" for route, count in summary["routes"]]
    lines += ["", "by hour (UTC)"]
    lines += [f"{count:>5}  {hour}" for hour, count in summary["hours"].items()]
    return "\n".join(lines)


def main(argv=None):
    parser = argparse.ArgumentParser(prog="log-digest")
    parser.add_argument("files", nargs="+")
    parser.add_argument("--top", type=int, default=3, help="how many routes to list")
    parser.add_argument("--json", action="store_true", help="machine-readable output")
    args = parser.parse_args(argv)

    lines = []
    for name in args.files:
        try:
            with open(name, encoding="utf-8", errors="replace") as handle:
                lines.extend(handle)
        except OSError as error:
            print(f"log-digest: {name}: {error.strerror}", file=sys.stderr)
            return 2
    entries, skipped = parse_lines(lines)
    summary = summarise(entries, skipped, args.top)
    print(json.dumps(summary) if args.json else render(summary))
    return 0


if __name__ == "__main__":
    sys.exit(main())
