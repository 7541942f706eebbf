"""A model that follows a script, one step a request, in the wire formats of Anthropic, OpenAI and Google.

As a program, `model_server.py SCRIPT REQUESTS COMMAND...` serves on PORT for as long as COMMAND runs, and appends each
request to REQUESTS. It is meant for a fresh network namespace, and refuses to start where there is a route out.
"""

import fcntl
import json
import socket
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PORT = 8765
INPUT_TOKENS, OUTPUT_TOKENS = 1000, 50  # what every answer claims to have used


def answer(text=None, tool=None, arguments=None):
    """A step: text, a tool call, or both. For OpenAI's free-form tools, `arguments` is a string."""
    return {"text": text, "tool": tool, "arguments": arguments}


def refuse(status, message, *, headers=None, **error):
    """A step: an HTTP error, with more fields for its `error` object. As a script's last step it repeats."""
    return {"status": status, "error": {"message": message, **error}, "headers": headers or {}}


def _anthropic(step, number, request):
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "content": [], "usage": usage}
    yield {"type": "message_start", "message": {**message, "model": request["model"]}}
    blocks = []
    if step["text"]:
        blocks.append(({"type": "text", "text": ""}, {"type": "text_delta", "text": step["text"]}))
    if step["tool"]:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": step["tool"], "input": {}}
        blocks.append((block, {"type": "input_json_delta", "partial_json": json.dumps(step["arguments"])}))
    for index, (block, delta) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    stop = {"stop_reason": "tool_use" if step["tool"] else "end_turn"}
    yield {"type": "message_delta", "delta": stop, "usage": {"output_tokens": OUTPUT_TOKENS}}
    yield {"type": "message_stop"}


def _responses(step, number, request):
    yield {"type": "response.created", "response": {"id": f"r{number}"}}
    if step["text"]:
        content = [{"type": "output_text", "text": step["text"]}]
        item = {"type": "message", "role": "assistant", "id": f"m{number}", "content": content}
        yield {"type": "response.output_item.done", "item": item}
    if step["tool"]:
        if isinstance(step["arguments"], str):
            item = {"type": "custom_tool_call", "input": step["arguments"]}
        else:
            item = {"type": "function_call", "arguments": json.dumps(step["arguments"])}
        yield {"type": "response.output_item.done", "item": {**item, "call_id": f"c{number}", "name": step["tool"]}}
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS, "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS}
    yield {"type": "response.completed", "response": {"id": f"r{number}", "usage": usage}}


def _gemini(step, number, request):
    parts = [{"text": step["text"]}] if step["text"] else []
    if step["tool"]:
        parts.append({"functionCall": {"name": step["tool"], "args": step["arguments"]}})
    usage = {"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS}
    yield {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
        "usageMetadata": {**usage, "totalTokenCount": INPUT_TOKENS + OUTPUT_TOKENS},
    }


def _chat(step, number, request):
    message = {"role": "assistant", "content": step["text"]}
    if step["tool"]:
        function = {"name": step["tool"], "arguments": json.dumps(step["arguments"])}
        message["tool_calls"] = [{"index": 0, "id": f"call_{number}", "type": "function", "function": function}]
    head = {"id": f"chat_{number}", "created": 1, "model": request["model"]}
    end = {"index": 0, "finish_reason": "tool_calls" if step["tool"] else "stop"}
    usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}
    usage["total_tokens"] = INPUT_TOKENS + OUTPUT_TOKENS
    if request.get("stream"):
        yield {**head, "choices": [{"index": 0, "delta": message}]}
        yield {**head, "choices": [{**end, "delta": {}}], "usage": usage}
    else:
        yield {**head, "object": "chat.completion", "choices": [{**end, "message": message}], "usage": usage}


_FORMATS = {
    "/v1/messages": _anthropic,
    "/v1/responses": _responses,
    "/v1/chat/completions": _chat,
    ":streamGenerateContent": _gemini,
}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        path = self.path.partition("?")[0]
        encode = next((encode for ending, encode in _FORMATS.items() if path.endswith(ending)), None)
        if not encode:
            self.send_error(404)
            return
        request = json.loads(body)
        # A subagent of Codex runs beside its parent, so it would take the script's steps in no fixed order.
        is_subagent = self.headers.get("x-openai-subagent") == "collab_spawn"
        number, step = (0, answer("Done.")) if is_subagent else self.server.take(path, request)
        if "status" in step:
            error = json.dumps({"type": "error", "error": step["error"]})
            self._send(step["status"], "application/json", error, step["headers"])
            return
        events = list(encode(step, number, request))
        if encode is _chat and not request.get("stream"):
            self._send(200, "application/json", json.dumps(events[0]))
        else:
            end = "data: [DONE]\n\n" if encode is _chat else ""
            self._send(200, "text/event-stream", "".join(map(_frame, events)) + end)

    def _send(self, status, content_type, text, headers=()):
        self.send_response(status)
        for name, value in {"content-type": content_type, "content-length": len(text), **dict(headers)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *args):
        """Standard error belongs to the command under test."""


def _frame(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


class ModelServer(ThreadingHTTPServer):
    def __init__(self, steps, record, port=PORT):
        super().__init__(("127.0.0.1", port), _Handler)
        self._steps = list(steps)
        if not self._steps or "status" not in self._steps[-1]:
            self._steps.append(refuse(400, "the script has ended", type="invalid_request_error"))
        self._record = Path(record)
        self._count = 0
        self._lock = threading.Lock()

    def take(self, path, request):
        with self._lock, self._record.open("a") as record:
            step = self._steps[min(self._count, len(self._steps) - 1)]
            self._count += 1
            print(json.dumps({"path": path, "body": request, "step": step}), file=record)
            return self._count, step


def _raise_loopback():
    with socket.socket() as control:
        set_flags, up = 0x8914, 0x1  # SIOCSIFFLAGS, IFF_UP
        fcntl.ioctl(control, set_flags, struct.pack("16sH22x", b"lo", up))


def main(script, record, *command):
    # A fresh namespace may list unconfigured tunnel devices, but it has no routes.
    if len(Path("/proc/self/net/route").read_text().splitlines()) > 1:
        sys.exit("model_server.py runs only in a network namespace of its own")
    _raise_loopback()
    steps = json.loads(Path(script).read_text())
    if steps is not None:
        threading.Thread(target=ModelServer(steps, record).serve_forever, daemon=True).start()
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
