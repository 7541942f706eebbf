"""`truegreen hook AGENT`. It always exits 0: the programs treat other codes as a refusal, and could get stuck."""

from __future__ import annotations

import json
import os
import sys

from truegreen.agents.hook_protocol import Answer, Call, HookProtocol
from truegreen.agents.pending_files import PendingFiles
from truegreen.agents.registry import NAMES_WITH_HOOKS, protocol_for
from truegreen.hooks import call_log
from truegreen.hooks.dispatch import Hook
from truegreen.hooks.session import folder_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from truegreen.agents.hook_protocol import Json

PAYLOAD_LIMIT = 64 << 20


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("agent", choices=NAMES_WITH_HOOKS, help="the program whose payload is on standard input")
    parser.add_argument("--run", metavar="FOLDER", help="used by `truegreen run`")


def execute(args: Namespace) -> int:
    return serve(args.agent, args.run)


def serve(agent: str, run: str | None = None) -> int:
    data = sys.stdin.buffer.read(PAYLOAD_LIMIT + 1) if sys.stdin else b""
    while len(data) > PAYLOAD_LIMIT and sys.stdin.buffer.read(1 << 20):
        pass  # the program may take a closed pipe for a failed hook
    if run is None and "TRUEGREEN_ATTEMPT" in os.environ:
        return 0  # `truegreen run` started this agent, and brings its own gate and judge
    reply = respond(agent, data, run)
    if reply or (agent in NAMES_WITH_HOOKS and protocol_for(agent).needs_reply):
        print(json.dumps(reply))
    return 0


def respond(agent: str, data: bytes, run: str | None = None) -> Json:
    """The reply to a payload. Whatever goes wrong, the agent carries on and the user is told."""
    protocol, call, folder = protocol_for("claude"), None, run
    try:
        protocol = protocol_for(agent)
        payload = _payload(data)
        if protocol.is_foreign(payload):
            return {}
        call = protocol.call(payload)
        hook = Hook(call, run)
        folder = hook.folder
        answer = _answer(protocol, hook, call, payload)
        outcome: str = answer.action
    except Exception as error:
        answer, outcome = Answer(notice=_error_notice(agent, call, error)), "error"
        print(answer.notice, file=sys.stderr)
    try:
        detail = (answer.reason or answer.notice).partition("\n")[0]
        entry = call_log.Entry(
            agent, call.event if call else "", outcome, str(call.cwd if call else os.getcwd()), detail
        )
        call_log.record(folder or folder_for("unknown"), entry)
    except OSError as error:
        answer.notice = answer.notice or f"truegreen could not record this call of its hook: {error}"
    return protocol.reply(call.event if call else None, answer)


def _payload(data: bytes) -> Json:
    if len(data) > PAYLOAD_LIMIT:
        raise ValueError(f"it is larger than {PAYLOAD_LIMIT >> 20} MiB")
    try:
        payload = json.loads(data)
    except ValueError as error:
        raise ValueError(f"it is not valid JSON: {error}" if data.strip() else "it is empty") from None
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    if not isinstance(payload, dict):
        raise ValueError("it is not a JSON object")
    return payload


def _answer(protocol: HookProtocol, hook: Hook, call: Call, payload: Json) -> Answer:
    if call.event == "write":
        pending = PendingFiles(call.cwd)
        try:
            protocol.apply_call(payload, pending)
        except KeyError as error:
            from truegreen.core.errors import UsageError

            raise UsageError(f"the tool call has no {error}") from error
        return hook.write(pending)
    if call.event == "prompt":
        return hook.prompt()
    return hook.stop() if call.event == "stop" else hook.written()


def _error_notice(agent: str, call: Call | None, error: Exception) -> str:
    from truegreen.core.errors import TruegreenError
    from truegreen.core.text import clip, printable
    from truegreen.masking import Masker

    if os.environ.get("TRUEGREEN_DEBUG"):
        sys.excepthook(type(error), error, error.__traceback__)
    if isinstance(error, KeyError) and not call:
        cause = f"it has no {error}"
    elif isinstance(error, TruegreenError) or (isinstance(error, ValueError) and not call):
        cause = str(error)
    else:
        cause = f"{type(error).__name__}: {error}"
    cause = Masker.at(call.cwd if call else ".")(cause)
    what = f"this {call.event}" if call else f"a payload from {agent} that it could not understand"
    return printable(f"truegreen did not check {what} ({clip(cause, 200)}). Run `truegreen verify` on the work.")
