import sys


def send(member, text):
    print(f"to {member}: {text}", file=sys.stderr)
