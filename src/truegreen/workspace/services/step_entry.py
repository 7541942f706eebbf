"""Has the supervisor run a command, and exits as that does: `step_entry.py COMMAND...`.

Standard input is the socket to the supervisor. The command gets this process's output, folder and environment, and is
ended when this process is.
"""

import json
import os
import socket
import sys


def main(*command: str) -> int:
    ours, theirs = socket.socketpair()
    try:
        with theirs:
            socket.send_fds(socket.socket(fileno=0), [b"."], [theirs.fileno(), 1, 2])
        ours.sendall(json.dumps([command, os.getcwd(), dict(os.environ)]).encode() + b"\n")
        return ours.recv(1)[0]
    except (OSError, IndexError):
        print("the process that runs the services was ended", file=sys.stderr)
        return 125


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
