"""Stand-ins on PATH, for runners that no variable can ask for results by test."""

from __future__ import annotations

import shlex
import shutil
import sys

from truegreen.runners.base import HOOKS, REPORTS, Step, add_path

# A version manager's own stand-in searches PATH again, and must not find ours.
_SCRIPT = """\
#!/bin/sh
padded=":$PATH:"
case "$padded" in *:{folder}:*) padded="${{padded%%:{folder}:*}}:${{padded#*:{folder}:}}" ;; esac
padded="${{padded#:}}"
PATH="${{padded%:}}"
if [ -n "${reports}" ]; then
{body}
fi
exec {real} "$@"
"""


def put_shim(step: Step, env: dict[str, str], program: str, body: str) -> None:
    """Run the shell lines `body` before `program`, if it is installed. `$real` names it."""
    real = shutil.which(program, path=env.get("PATH"))
    if real is None:
        return
    folder = step.reports / f"{program}.bin"
    folder.mkdir(exist_ok=True)
    quoted = shlex.quote(real)
    script = _SCRIPT.format(
        folder=shlex.quote(str(folder)), reports=REPORTS, real=quoted, body=f"real={quoted}\n{body}"
    )
    (folder / program).write_text(script, encoding="utf-8")
    (folder / program).chmod(0o700)
    add_path(env, "PATH", folder)


def put_python_shim(step: Step, env: dict[str, str], program: str) -> None:
    """Hand `program test` to hooks/PROGRAM_shim.py."""
    shim = shlex.join([sys.executable, "-I", "-S", str(HOOKS / f"{program}_shim.py")])
    put_shim(step, env, program, f'case " $* " in *" test "* | " t "*) exec {shim} "$real" "$@" ;; esac')
