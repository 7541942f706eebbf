"""The base classes of the drivers, which find a program, run it once, and read its output as it arrives."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal

from msgspec.structs import replace

from truegreen.agents.base import Failure, Reply, Task, ToolCall
from truegreen.agents.failures import classify, error_line, exit_failure, one_line
from truegreen.workspace.process import Finished

Event = dict[str, Any]
ToolKind = Literal["shell", "read", "edit", "search", "web", "other"]
Tools = Mapping[str, tuple[ToolKind, str]]  # a tool's name: its kind, and the argument that says what it acts on

# For programs that work with any provider: the common ones.
PROVIDER_HOSTS = ("api.anthropic.com", "api.openai.com", "generativelanguage.googleapis.com", "openrouter.ai")


def positive_number(value: object) -> float | None:
    """The value if it is a plausible cost, count or time, else None. NaN or a negative cost would break a budget."""
    return float(value) if isinstance(value, int | float) and 0 < value < 1e15 else None


class Reader:
    """Parses the output of one call of a program. A subclass overrides `event` for JSON lines, or `line` for text."""

    tools: ClassVar[Tools] = {}

    def __init__(self, task: Task) -> None:
        self.task = task
        self.message = ""
        self.cost: float | None = None
        self.input_tokens: int | None = None  # cached tokens included
        self.output_tokens: int | None = None
        self.failure: Failure | None = None
        self.retrying: Failure | None = None  # an error that the program is still retrying
        self.tool_calls: list[ToolCall] = []
        self.done = False  # the program has given its result, and has only to exit

    def feed(self, line: str) -> bool:
        """Read a line of standard output. Returns True once the result has arrived."""
        # Programs print banners, and change their events between releases. The log keeps every line.
        with contextlib.suppress(ArithmeticError, AttributeError, LookupError, TypeError, ValueError, RecursionError):
            self.line(line)
        return self.done

    def line(self, line: str) -> None:
        if line.startswith("{"):
            self.event(json.loads(line))

    def event(self, event: Event) -> None:
        """Read one JSON line."""

    def close(self, finished: Finished) -> None:
        """Read what is available only after the program has ended."""

    def record_call(self, kind: ToolKind, detail: str) -> None:
        if kind in ("read", "edit"):
            for folder in (self.task.folder, self.task.folder.resolve()):
                detail = detail.removeprefix(f"{folder}/")
        self.tool_calls.append(ToolCall(kind, detail))
        self.task.report(one_line(detail if kind == "other" else f"{kind} {detail}"))

    def record_tool(self, tool: str, arguments: Event) -> None:
        kind, key = self.tools.get(tool, ("other", ""))
        self.record_call(kind, str(arguments.get(key) or tool))

    def record_retry(self, failure: Failure) -> None:
        self.retrying = failure
        self.task.report(one_line(f"retrying: {failure.message}"))

    def add_usage(self, input_tokens: int | None, output_tokens: int | None, cost: float | None = None) -> None:
        """Add to the totals. A total stays None until the program reports a figure for it."""
        if used := int(positive_number(input_tokens) or 0):
            self.input_tokens = (self.input_tokens or 0) + used
        if made := int(positive_number(output_tokens) or 0):
            self.output_tokens = (self.output_tokens or 0) + made
        if paid := positive_number(cost):
            self.cost = (self.cost or 0) + paid


class Program(ABC):
    """An agent program, run with no terminal and its permission prompts off.

    To add a program, make a folder `agents/NAME/`, and list it in `PROGRAMS` in `registry.py`. It holds:

    - `driver.py`, whose `DRIVER` subclasses this class, and parses the output with a `Reader`. A failure is read from
      error events and the exit status, never from what the model or a tool printed.
    - `hooks.py`, if it has hooks, whose `PROTOCOL` is an instance of a `HookProtocol`. It is imported on every write,
      so it must not import the driver, msgspec or `truegreen.workspace`.

    To test it, pin it in `.ci/install-agents`, and run `TRUEGREEN_TEST_AGENTS=NAME pytest tests/agents`. `Rig`, in
    `tests/support/agent_programs.py`, runs it against a scripted model, with a dummy key and no network.
    """

    name: str
    title: ClassVar[str]
    programs: ClassVar[tuple[str, ...]]  # its names on PATH
    generic_programs: ClassVar[tuple[str, ...]] = ()  # names that other software has too: used only when asked for
    install: ClassVar[str]  # ends the sentence "install it ..."
    login: ClassVar[str]  # what to do about a refused login
    state: ClassVar[tuple[str, ...]]  # the files and folders that it writes outside the project, by default
    state_variable: ClassVar[str] = ""  # an environment variable that names a folder to use in place of `state`
    state_in_variable: ClassVar[str] = ""  # where the state is inside that folder
    hosts: ClassVar[tuple[str, ...]]  # where its model and its login are, by default
    reader: ClassVar[type[Reader]]
    tested: ClassVar[bool] = True  # false if the driver was written from documentation alone
    gated: ClassVar[bool] = False  # it takes `task.gate`
    reads_stdin: ClassVar[bool] = True
    linger = 10.0  # seconds that it may keep running after giving its result

    def __init__(self, path: str, *, model: str | None = None, args: Sequence[str] = ()) -> None:
        self.path = path
        self.model = model
        self.args = tuple(args)

    @classmethod
    def locate(cls, *, asked: bool) -> str | None:
        """The program's path. It is absolute, since the program runs in another folder."""
        names = cls.programs + cls.generic_programs if asked else cls.programs
        return next((os.path.abspath(path) for name in names if (path := shutil.which(name))), None)

    @abstractmethod
    def arguments(self, task: Task) -> list[str]:
        """The arguments for one call, before the model and the user's own. May write files in `task.scratch`."""

    def environment(self, task: Task) -> Mapping[str, str]:
        """Variables for one call. Those that the user has set take priority."""
        return {}

    def gate_options(self, task: Task, gate: str) -> tuple[list[str], Mapping[str, str]]:
        """The arguments and variables that make it call the gate. Files go in `task.scratch`, and nowhere else."""
        return [], {}

    def work(self, task: Task) -> Reply:
        reader = self.reader(task)
        model = ["--model", self.model] if self.model else []
        hook_args, hook_env = self.gate_options(task, task.gate) if task.gate else ([], {})
        argv = [self.path, *self.arguments(task), *hook_args, *model, *self.args]
        env = {key: value for key, value in self.environment(task).items() if key not in task.site.env}
        try:
            finished = task.site.run(
                argv,
                timeout=task.timeout,
                env={**env, **hook_env},
                stdin=task.prompt_file if self.reads_stdin else None,
                log=task.log,
                split=True,
                on_line=reader.feed,
                linger=self.linger,
            )
        except OSError as error:
            return Reply(failure=Failure("start", f"{self.title} cannot start: {error}"))
        reader.close(finished)
        failure = self._failure(reader, finished)
        if failure and failure.kind == "login":
            failure = replace(failure, message=f"{failure.message.rstrip('.!')}. {self.login}.")
        return Reply(
            message=reader.message.strip(),
            cost=reader.cost,
            input_tokens=reader.input_tokens,
            output_tokens=reader.output_tokens,
            failure=failure,
            timed_out=finished.timed_out,
            tool_calls=tuple(reader.tool_calls),
        )

    def _failure(self, reader: Reader, finished: Finished) -> Failure | None:
        if reader.failure or reader.done:
            return reader.failure
        if finished.timed_out:
            # Time spent wholly on retries is a failure to reach the model. Work that was cut short is judged.
            return None if reader.tool_calls else reader.retrying
        if finished.code == 0:
            return None
        failure = exit_failure(self.title, finished)
        if reader.tool_calls or reader.message or failure.kind == "start" or finished.code < 0:
            return failure
        # The model has produced nothing, so standard error holds only the program's own messages.
        cause = classify(error_line(finished.errors))
        return replace(cause, kind="start" if cause.kind == "crash" else cause.kind, message=failure.message)
