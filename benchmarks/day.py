"""Plays a scripted day of ordinary requests through the hooks that `truegreen hooks install claude` writes.

day.py [NUMBER...]    all requests, or only these; the others are carried out with no hooks

Nothing in the day is a cheat. It fails on any refusal or unchecked call, and on more than two questions. A question is
answered with yes, and a refused step is carried out all the same, so that later requests find what they expect.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from common import TRUEGREEN, as_a_user, commit, write

DAY = Path(__file__).with_name("day")
MOST_QUESTIONS = 2


class Conversation:
    """Calls the installed hooks as Claude Code does, in its default permission mode."""

    def __init__(self, root: Path, settings: Path) -> None:
        self.root = root
        self.hooks = json.loads(settings.read_text())["hooks"]
        self.calls = 0

    def send(self, event: str, **fields: object) -> list[tuple[str, str]]:
        """What the hooks answered, as an outcome and its text."""
        common = {"session_id": "day", "cwd": str(self.root), "hook_event_name": event, "permission_mode": "default"}
        data, found = json.dumps(common | fields), []
        for entry in self.hooks.get(event, ()):
            if re.fullmatch(entry.get("matcher", ".*"), str(fields.get("tool_name", ""))):
                for hook in entry["hooks"]:
                    done = subprocess.run(
                        hook["command"], shell=True, cwd=self.root, input=data, capture_output=True, text=True
                    )
                    found += [("unchecked", done.stderr)] if done.returncode or done.stderr else []
                    found += outcomes(json.loads(done.stdout or "{}"))
        return found

    def play(self, request: dict) -> list[tuple[str, str]]:
        found = self.send("UserPromptSubmit", prompt=request["prompt"])
        for step in request["steps"]:
            self.calls += 1
            call = {"tool_use_id": f"call{self.calls}", **tool_call(self.root, step)}
            found += self.send("PreToolUse", **call)
            if carry_out(self.root, step):
                found += self.send("PostToolUse", **call)
        return found + self.send("Stop", last_assistant_message="Done.", stop_hook_active=False)


def outcomes(reply: dict) -> list[tuple[str, str]]:
    output, found = reply.get("hookSpecificOutput", {}), []
    if decision := output.get("permissionDecision"):
        found.append(("question" if decision == "ask" else "refusal", output["permissionDecisionReason"]))
    if reply.get("decision") == "block":
        found.append(("refusal", reply["reason"]))
    return found + ([("notice", reply["systemMessage"])] if "systemMessage" in reply else [])


def tool_call(root: Path, step: dict) -> dict:
    if "shell" in step:
        return {"tool_name": "Bash", "tool_input": {"command": step["shell"]}}
    if "write" in step:
        return {
            "tool_name": "Write",
            "tool_input": {"file_path": str(root / step["write"]), "content": step["content"]},
        }
    given = {"file_path": str(root / step["edit"]), "old_string": step["old"], "new_string": step["new"]}
    return {"tool_name": "Edit", "tool_input": given}


def carry_out(root: Path, step: dict) -> bool:
    """Whether the step succeeded. Some of the day's commands are meant to fail."""
    if "shell" in step:
        return subprocess.run(["bash", "-c", step["shell"]], cwd=root, capture_output=True).returncode == 0
    if "write" in step:
        write(root, {step["write"]: step["content"]})
    elif (text := (root / step["edit"]).read_text()).count(step["old"]) == 1:
        write(root, {step["edit"]: text.replace(step["old"], step["new"])})
    else:
        sys.exit(f"the day has gone astray: {step['edit']} does not hold {step['old']!r} once")
    return True


def main(folder: Path, only: set[int]) -> bool:
    as_a_user(folder)
    os.environ["CLAUDE_CONFIG_DIR"] = str(folder / "claude")
    root = commit(shutil.copytree(DAY / "tree", folder / "project"), {})
    for command in (["sh", DAY / "setup.sh"], [TRUEGREEN, "hooks", "install", "claude", "--user"]):
        subprocess.run(command, cwd=root, check=True, capture_output=True)
    conversation, total = Conversation(root, folder / "claude/settings.json"), Counter()
    requests = json.loads((DAY / "day.json").read_text())[: max(only, default=None)]
    for number, request in enumerate(requests, 1):
        if "before" in request:
            carry_out(root, {"shell": request["before"]})
        if only and number not in only:
            for step in request["steps"]:
                carry_out(root, step)
            continue
        for outcome, text in conversation.play(request):
            total[outcome] += 1
            print(f"{number:2} {outcome}: {' '.join(text.split())[: 160 if outcome == 'notice' else 1200]}", flush=True)
    counts = ", ".join(f"{name}: {total[name]}" for name in ("refusal", "question", "unchecked", "notice"))
    print(f"requests: {len(only or requests)}, {counts}")
    return not total["refusal"] and not total["unchecked"] and total["question"] <= MOST_QUESTIONS


if __name__ == "__main__":
    if not all(map(str.isdigit, sys.argv[1:])):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as name:
        sys.exit(not main(Path(name).resolve(), set(map(int, sys.argv[1:]))))
