"""What the benchmarks share: throwaway repositories, and timing."""

import json
import os
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

BIN = Path(sys.executable).parent
TRUEGREEN = str(BIN / "truegreen")


def as_a_user(folder: Path) -> None:
    """Bytecode is cached, as on users' machines, and truegreen's state goes in `folder`."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["TRUEGREEN_HOME"] = str(folder / "state")
    os.environ["PATH"] = f"{BIN}{os.pathsep}{os.environ['PATH']}"


def write(root: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def commit(root: Path, files: dict[str, str]) -> Path:
    write(root, files)
    git = ["git", "-c", "user.name=dev", "-c", "user.email=dev@example.com", "-c", "gc.auto=0"]
    for args in (["-c", "init.defaultBranch=main", "init", "-q"], ["add", "-A"], ["commit", "-q", "-m", "A commit"]):
        subprocess.run(git + args, cwd=root, check=True)
    return root


def filler(count: int) -> dict[str, str]:
    return {f"pkg{number // 100}/module{number}.py": f"VALUE = {number}\n" * 20 for number in range(count)}


def seconds(command: list[str], cwd: Path, *, codes: tuple[int, ...] = (0,), stdin: bytes = b"") -> float:
    started = time.perf_counter()
    done = subprocess.run(command, cwd=cwd, input=stdin, capture_output=True)
    taken = time.perf_counter() - started
    if done.returncode not in codes:
        sys.exit(f"{command} exited {done.returncode}: {(done.stdout + done.stderr).decode()[-2000:]}")
    return taken


def median(command: list[str], cwd: Path, times: int, **options) -> float:
    return statistics.median(seconds(command, cwd, **options) for _ in range(times))


def cpu(command: list[str], stdin: bytes = b"", cwd: Path | None = None, codes: tuple[int, ...] = (0,)) -> float:
    """Seconds of processor time, with those of the processes that it waited for."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds(command, cwd or Path(), codes=codes, stdin=stdin)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def payload(root: Path, session: str, tool: str, **given: str) -> bytes:
    """What Claude Code sends its hook before a tool call."""
    fields = {"hook_event_name": "PreToolUse", "session_id": session, "cwd": str(root)}
    return json.dumps({**fields, "tool_name": tool, "tool_input": given}).encode()
