"""Agents that the user supplies: a shell command, or a Python function."""

from __future__ import annotations

from collections.abc import Callable

from truegreen.agents.base import Failure, Reply, Task
from truegreen.agents.failures import exit_failure, one_line
from truegreen.core.errors import UsageError
from truegreen.workspace.process import shell


class CommandAgent:
    """A shell command. It reads the prompt on standard input, and its standard output is its final message."""

    def __init__(self, command: str, name: str = "the agent command") -> None:
        if not command.strip():
            raise UsageError("the agent command is empty: give --agent-cmd a shell command")
        self.command = command
        self.name = name

    def work(self, task: Task) -> Reply:
        def on_line(line: str) -> None:
            if line.strip():
                task.report(one_line(line))

        try:
            finished = task.site.run(
                shell(self.command),
                timeout=task.timeout,
                stdin=task.prompt_file,
                log=task.log,
                split=True,
                on_line=on_line,
            )
        except OSError as error:
            return Reply(failure=Failure("start", f"{self.name} cannot start: {error}"))
        failed = finished.code != 0 and not finished.timed_out
        return Reply(
            message=finished.output.strip(),
            failure=exit_failure(self.name, finished) if failed else None,
            timed_out=finished.timed_out,
        )


class CallableAgent:
    """A function that edits the files under `task.folder`, and returns a Reply, its final message, or None.

    It runs in this process, so it is not sandboxed, it must enforce `task.timeout` itself, and its exceptions
    reach the caller.
    """

    def __init__(self, fn: Callable[[Task], Reply | str | None]) -> None:
        self.fn = fn
        self.name: str = getattr(fn, "__name__", type(fn).__name__)

    def work(self, task: Task) -> Reply:
        result = self.fn(task)
        if not isinstance(result, Reply | str | None):
            raise UsageError(f"the agent {self.name} returned {type(result).__name__}: return a Reply, a str or None")
        reply = result if isinstance(result, Reply) else Reply(message=result or "")
        with task.log.open("a", encoding="utf-8", errors="replace") as log:
            log.write(reply.message)
        return reply
