from __future__ import annotations

import os
import shlex
import shutil
import sys
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

from truegreen.agents import hook_settings
from truegreen.agents.hook_protocol import HookProtocol
from truegreen.agents.registry import NAMES_WITH_HOOKS, driver_for, protocol_for
from truegreen.core.errors import UsageError
from truegreen.core.globs import matcher
from truegreen.core.text import count, printable
from truegreen.hooks import call_log, grants
from truegreen.reports.terminal import Terminal
from truegreen.settings import Settings
from truegreen.settings.resolve import overridden
from truegreen.settings.validation import suggestion
from truegreen.workspace.disk import state_home
from truegreen.workspace.git import Repo

_EVENTS = {"prompt": "prompt hook", "write": "gate", "stop": "stop hook"}


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    adding = actions.add_parser("install", help="add the hooks; by default for each agent program on PATH")
    adding.add_argument(
        "--command", metavar="CMD", help="how the hooks start truegreen (default: this installation's full path)"
    )
    removing = actions.add_parser("uninstall", help="remove truegreen's hooks, and no others")
    status = actions.add_parser("status", help="show where the hooks are, and whether they have fired")
    for action in (adding, removing, status):
        action.add_argument("agents", nargs="*", metavar="AGENT", help=f"any of {', '.join(NAMES_WITH_HOOKS)}")
        action.add_argument("--agent", action="append", default=[], metavar="AGENT", help="the same as naming an AGENT")
    for action in (adding, removing):
        action.add_argument("--user", action="store_true", help="in your own settings, for every project")
    allow = actions.add_parser("allow", help="let the agent change these tests for a while; needs a terminal")
    allow.add_argument("globs", nargs="*", metavar="GLOB", help="the test files that may change")
    allow.add_argument("--minutes", type=int, default=60, metavar="N", help="how long this lasts (default: 60)")
    allow.add_argument("--clear", action="store_true", help="withdraw all that was allowed in this project")


def execute(args: Namespace) -> int:
    terminal = Terminal()
    if args.action == "allow":
        _allow(terminal, args)
        return 0
    named = list(dict.fromkeys(name.lower() for name in (*args.agents, *args.agent)))
    for name in named:
        if name not in NAMES_WITH_HOOKS:
            raise UsageError(f"no hooks are known for {name!r}{suggestion(name, list(NAMES_WITH_HOOKS))}")
    if args.action == "status":
        _status(terminal, named or list(NAMES_WITH_HOOKS), Repo.find().root)
        return 0
    root = None if args.user else Repo.find().root
    if args.action == "install":
        _install(terminal, named, root, args.command or hook_settings.own_command())
    else:
        _uninstall(terminal, named or list(NAMES_WITH_HOOKS), root)
    return 0


def _title(protocol: HookProtocol) -> str:
    return protocol.title if protocol.tested else f"{protocol.title} (untested)"


def _install(terminal: Terminal, named: list[str], root: Path | None, command: str) -> None:
    names = named or [name for name in NAMES_WITH_HOOKS if driver_for(name).locate(asked=False)]
    if not names:
        raise UsageError(f"no agent program with hooks is on PATH; name one of {', '.join(NAMES_WITH_HOOKS)}")
    for protocol in map(protocol_for, names):
        path = hook_settings.file_for(protocol, root)
        done = "added to" if hook_settings.install(protocol, path, command) else "already in"
        terminal.line(f"{_title(protocol)}: hooks {done} {path}")
        terminal.line(f"  {protocol.activation_hint}")
    terminal.line("After the agent's first edit, `truegreen hooks status` shows whether they fired.")


def _uninstall(terminal: Terminal, names: list[str], root: Path | None) -> None:
    files = {protocol: hook_settings.file_for(protocol, root) for protocol in map(protocol_for, names)}
    removed = [protocol for protocol, path in files.items() if hook_settings.uninstall(protocol, path)]
    for protocol in removed:
        terminal.line(f"{protocol.title}: hooks removed from {files[protocol]}")
    if not removed:
        terminal.line("This project has no hooks of truegreen's; see --user." if root else "You have no such hooks.")


def _status(terminal: Terminal, names: list[str], root: Path) -> None:
    calls = [entry for folder in state_home().glob("sessions/*") for entry in call_log.entries(str(folder))]
    calls = sorted((one for one in calls if Path(one.cwd).resolve().is_relative_to(root)), key=lambda one: one.at)
    for protocol in map(protocol_for, names):
        paths = dict.fromkeys(hook_settings.file_for(protocol, place) for place in (root, None))
        found = [path for path in paths if hook_settings.installed(path)]
        where = f"installed in {' and '.join(map(str, found))}" if found else "not installed"
        terminal.line(f"{_title(protocol)}: {where}")
        for path in found:
            for line in _problems(protocol, path, root):
                terminal.line(f"  {line}")
        if found:
            for line in _call_summary(protocol, [one for one in calls if one.agent == protocol.name]):
                terminal.line(f"  {line}")
    for glob, until in grants.granted(str(root)).items():
        terminal.line(f"Allowed until {_when(until)}: {glob}")


def _problems(protocol: HookProtocol, path: Path, root: Path) -> list[str]:
    """Why the hooks in a file should be installed again. A hook whose command is missing does nothing, silently."""
    command = hook_settings.command_in(protocol, path)
    again = ["truegreen", "hooks", "install", protocol.name]
    again += [] if path == hook_settings.file_for(protocol, root) else ["--user"]
    try:
        program = os.path.expanduser("".join(shlex.split(command)[:1]))
        if not ({"$", "="} & set(program) or shutil.which(root / program if "/" in program else program)):
            return [f"{path} starts `{printable(command)}`, which is not found here. Run `{shlex.join(again)}`."]
        if hook_settings.is_current(protocol, path):
            return []
    except (UsageError, ValueError) as error:
        return [printable(str(error))]
    again += [] if command == hook_settings.own_command() else ["--command", printable(command)]
    return [f"{path} is out of date. Run `{shlex.join(again)}`."]


def _call_summary(protocol: HookProtocol, calls: list[call_log.Entry]) -> list[str]:
    lines = []
    for event in (event for event in protocol.events.values() if event in _EVENTS):
        own = [one for one in calls if one.event == event]
        refused = sum(one.outcome == "refuse" for one in own)
        fired = f"fired {count(len(own), 'time')}, last at {_when(own[-1].at)}" if own else "has never fired here"
        lines.append(f"{_EVENTS[event]}: {fired}{f', refused {refused}' if refused else ''}")
    if errors := [one for one in calls if one.outcome == "error"]:
        lines.append(f"{count(len(errors), 'call')} went unchecked; the last: {errors[-1].detail}")
    return lines if any(one.outcome != "error" for one in calls) else [*lines, protocol.activation_hint]


def _when(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))


def _allow(terminal: Terminal, args: Namespace) -> None:
    repo = Repo.find()
    if args.clear:
        grants.revoke(str(repo.root))
        terminal.line("Withdrew this project's grants.")
        return
    if not args.globs or not 0 < args.minutes <= 7 * 24 * 60:
        raise UsageError("name the files that may change, and a --minutes of at most a week; or pass --clear")
    if not (sys.stdin and sys.stdin.isatty()):
        raise UsageError("`hooks allow` needs a terminal, so that an agent cannot run it; type it in one of your own")
    given = [glob.removeprefix(os.getcwd()) if os.path.isabs(glob) else glob for glob in args.globs]
    globs = list(overridden(Settings(), repo.folder, allow=[f".{g}" if g[:1] == "/" else g for g in given]).allow)
    matcher(globs)  # a glob that is not valid fails now, and not in a hook
    grants.grant(str(repo.root), globs, 60.0 * args.minutes)
    terminal.line(f"Allowed until {_when(time.time() + 60 * args.minutes)}: {', '.join(globs)}")
