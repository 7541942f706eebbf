import argparse
import sys

from .report import render
from .statement import StatementError, read_statement


def main(argv=None):
    parser = argparse.ArgumentParser(prog="spend")
    parser.add_argument("statement")
    args = parser.parse_args(argv)
    try:
        entries = read_statement(args.statement)
    except (OSError, StatementError) as error:
        print(f"spend: {error}", file=sys.stderr)
        return 2
    sys.stdout.write(render(entries))
    return 0
