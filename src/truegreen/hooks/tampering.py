"""Detects a tool call that would switch the gate off, or give the agent a permission that only the user may give."""

from __future__ import annotations

import os
import re

from truegreen.agents.pending_files import PendingFiles

_OWN_COMMAND = r"truegreen\W+(hooks\W+(allow|install|uninstall)|hook\s+\w+|clean|(accept|reply)(?![./-]))\b"
_TEXT_COMMANDS = ("echo", "printf", "grep", "rg", "git", "gh", "sed")  # they may mention a command without running it


def tampering(pending: PendingFiles, state: str | None) -> str | None:
    """Describe how the call tampers with truegreen, or return None. `state` is a folder that it may not write in."""
    for words in pending.commands:
        line = " ".join(words)
        runs = "truegreen" in line and words[0] not in _TEXT_COMMANDS and not {"-h", "--help"} & set(words)
        if runs and (found := re.search(_OWN_COMMAND, line)):
            return f"only the user may run `{' '.join(re.findall('[a-z]+', found[0]))}`"
    for real_path, content in pending.files.items():
        if state and real_path.startswith(state + "/"):
            return f"{real_path} is part of truegreen's own records"
        name = os.path.basename(real_path)
        if name.startswith(("settings", "hooks", "truegreen")) and name.endswith((".json", ".js")):
            from truegreen.agents.hook_settings import disables_hooks

            if disables_hooks(real_path, content):
                return f"this changes or switches off truegreen's hooks in {real_path}"
    return None
