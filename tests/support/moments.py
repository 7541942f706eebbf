"""Makes something happen at an exact moment of a command, such as just before its third rename.

As a script: moments.py PATTERN SHELL-COMMAND ARGUMENT... runs truegreen, and the shell command at that moment.
"""

import os
import re
import signal
import subprocess
import sys

_EVENTS = ("open", "os.rename", "os.mkdir", "subprocess.Popen")


class Moment:
    """The first of Python's audit events that, written as "name arguments", matches a pattern."""

    def __init__(self, pattern, action):
        self.came = False
        self._pattern, self._action = re.compile(pattern), action
        sys.addaudithook(self._hear)  # it cannot be taken out again, so this is not for pytest's own process

    def _hear(self, event, args):
        if not self.came and event in _EVENTS and self._pattern.search(f"{event} {args[:2]}"):
            self.came = True
            self._action()


def interfering(project, pattern, shell, *args):
    """Run truegreen in a project. In `shell`, $PPID is truegreen."""
    command = [sys.executable, "-P", __file__, pattern, shell, *args]
    return subprocess.run(command, cwd=project.root, capture_output=True, text=True, timeout=300)


if __name__ == "__main__":
    from truegreen.cli import main

    signal.signal(signal.SIGINT, signal.default_int_handler)
    moment = Moment(
        sys.argv[1], lambda: os.waitpid(os.posix_spawn("/bin/sh", ["sh", "-c", sys.argv[2]], os.environ), 0)
    )
    code = main(sys.argv[3:])
    sys.exit(code if moment.came else f"the moment {sys.argv[1]} never came")
