"""The Action's step that reads the event. It never fails: the next step gives the exit code."""

from __future__ import annotations

import os
from pathlib import Path

import msgspec

from truegreen.action.base import NothingToJudge, find_base
from truegreen.action.event import Event
from truegreen.action.override import Api, overridden_by, override_comment, pull_request_of
from truegreen.core.errors import explain
from truegreen.reports.github import add_to_summary, command
from truegreen.reports.markdown import opening
from truegreen.workspace.git import Repo


def main() -> None:
    event = msgspec.json.decode(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes(), type=Event)
    outputs = _base(event) | _override(event)
    with open(os.environ["GITHUB_OUTPUT"], "a", encoding="utf-8") as file:
        file.writelines(f"{name}={value}\n" for name, value in outputs.items())


def _base(event: Event) -> dict[str, str]:
    """The base, or the verdict if there is none."""
    base, head, name = os.environ["INPUT_BASE"], os.environ["INPUT_HEAD"], os.environ["GITHUB_EVENT_NAME"]
    try:
        return {"base": find_base(Repo.find(), event, is_push=name == "push", base=base, head=head)}
    except NothingToJudge as cause:
        level, verdict, reason = "notice", "skipped", f"nothing was judged, because {cause}"
    except Exception as error:
        level, verdict, reason = "error", "error", explain(error)
    print(command(level, reason, title=f"truegreen: {verdict}"), end="")
    add_to_summary(opening(verdict, reason) + "\n")
    return {"verdict": verdict}


def _override(event: Event) -> dict[str, str]:
    if not (token := os.environ["INPUT_OVERRIDE_TOKEN"]):
        return {}
    api = Api(f"{os.environ['GITHUB_API_URL']}/repos/{os.environ['GITHUB_REPOSITORY']}", token)
    try:
        pull = pull_request_of(event, api)
        if pull is None or os.environ["INPUT_HEAD"] not in (pull.head.sha, os.environ["GITHUB_SHA"]):
            return {}
        return {"comment": override_comment(pull), "overridden-by": overridden_by(pull, api)}
    except Exception as error:
        reason = f"could not look for an override ({error}); the token needs `pull-requests: read`"
        print(command("warning", reason, title="truegreen"), end="")
        return {}


if __name__ == "__main__":
    main()
