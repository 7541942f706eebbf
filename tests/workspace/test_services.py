"""`[[service]]`: servers that are started for a run of the check, and ended after it."""

import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from support.needs import need_program
from support.processes import eventually, gone, working_in
from support.project import TRUEGREEN
from support.scripted import writing

from truegreen.core.errors import CheckError, UsageError
from truegreen.evidence import evidence
from truegreen.judge.with_services import run_with_services
from truegreen.runners.check import run_check
from truegreen.settings import Settings
from truegreen.settings.validation import parse
from truegreen.workspace.process import CommandEnv

LISTEN = (
    f"exec {sys.executable} -S -c 'import os, socket, time; "
    'server = socket.create_server(("127.0.0.1", int(os.environ["DB_PORT"]))); time.sleep(300)\''
)


def check(folder, steps, *, seconds=60, **service):
    folder.mkdir(exist_ok=True)
    settings = parse({"check": steps, "service": {"name": "db"} | service}, Settings, "the test")
    run = partial(run_check, commands=settings.check, timeout=seconds, scratch=folder)
    site = CommandEnv(folder, os.environ)
    return run_with_services(run, site, settings, scratch=folder, time_left=120, log_dir=None)


def test_steps_share_one_service_which_ends_though_a_step_runs_out_of_time(tmp_path):
    service = 'echo $$ > "$DB_DIR/pid"; setsid sleep 300 >/dev/null 2>&1 & sleep 300'
    steps = ['cat "$DB_DIR/pid"', "sleep 300", 'kill -0 "$(cat "$DB_DIR/pid")"; echo "$? $URL $DB_PORT"']
    options = {"command": service, "ready": 'test -s "$DB_DIR/pid"', "env": {"URL": "db:${DB_PORT}"}}
    first, second, third = check(tmp_path / "run", steps, seconds=3, **options).steps
    status, url, port = third.output.split()
    assert second.timed_out and (status, url) == ("0", f"db:{port}")
    assert gone(int(first.output)) and not working_in(tmp_path)
    assert not list(tmp_path.glob("run/*/pid"))


@pytest.mark.parametrize(
    ("service", "expected"),
    [
        ({"command": "echo bad config; exit 3"}, "exited 3 before it was ready)\nbad config"),
        ({"command": "sleep 300", "ready": "echo refused; false", "timeout": 0.1}, "test failed: refused"),
        ({"command": "until [ -e asked ]; do sleep 0.01; done; echo crashed; exit 9", "ready": "true"}, "\ncrashed"),
    ],
)
def test_a_failing_service_is_the_evidence(tmp_path, service, expected):
    service = service | {"command": f"echo $$ > pid; {service['command']}"}
    ended = 'touch asked; until [ -s pid ] && grep -q ") Z" "/proc/$(cat pid)/stat"; do sleep 0.01; done; false'
    assert expected in evidence(check(tmp_path, ended, **service))


def test_runs_take_turns_for_a_fixed_port_and_never_use_a_strangers_server(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as stranger:
        port = stranger.getsockname()[1]
        with pytest.raises(CheckError, match=f"needs port {port}, which is in use"):
            check(tmp_path, "true", command=LISTEN, port=port)
    alone = f"mkdir {tmp_path}/turn; a=$?; sleep 0.3; rmdir {tmp_path}/turn; exit $a"
    with ThreadPoolExecutor() as pool:
        runs = pool.map(lambda name: check(tmp_path / name, alone, command=LISTEN, port=port), "ab")
        assert [run.green for run in runs] == [True, True]


@pytest.mark.parametrize(
    "services", [[{"name": "a b"}], [{"name": "db"}, {"name": "DB"}], [{"name": "db", "env": {"A=B": "c"}}]]
)
def test_a_wrong_service_is_refused(services):
    with pytest.raises(UsageError, match="service"):
        parse({"service": [one | {"command": "true"} for one in services]}, Settings, "the test")


REDIS = """\
check = "python -m unittest"

[[service]]
name = "redis"
command = 'redis-server redis.conf --bind 127.0.0.1 --port $REDIS_PORT --dir "$REDIS_DIR"'
ready = "redis-cli -p $REDIS_PORT ping"
env = { REDIS_URL = "redis://127.0.0.1:$REDIS_PORT" }
"""
COUNTER = """\
import os, subprocess


def visit():
    return int(subprocess.check_output(["redis-cli", "-u", os.environ["REDIS_URL"], "get", "visits"]).strip() or 0)
"""
TEST = """\
import unittest

from counter import visit


class Visits(unittest.TestCase):
    def test_counts_from_an_empty_database(self):
        self.assertEqual([visit(), visit()], [1, 2])
"""


def test_two_runs_at_once_each_have_their_own_redis(project):
    need_program("redis-server")
    files = {"truegreen.toml": REDIS, "redis.conf": "", "counter.py": COUNTER, "test_counter.py": TEST}
    project.commit(files | {".gitignore": "__pycache__/\n"})
    fix = writing({"counter.py": COUNTER.replace('"get"', '"incr"')})
    tested = f'{fix}; "$TRUEGREEN_WITH_SERVICES" python -m unittest 2>&1'
    start = partial(subprocess.Popen, cwd=project.root, stdout=subprocess.PIPE)
    common = [TRUEGREEN, "run", "visit() counts visits", "--json", "--no-apply", "--attempts=1", "--agent-cmd"]
    runs = [start([*common, tested]), start([*common, f"{fix}; echo no-such-option > redis.conf"])]
    fixed, broken = (json.loads(run.communicate()[0]) for run in runs)
    assert fixed["verdict"] == "earned" and fixed["attempts"][0]["reply"]["message"].strip().endswith("OK")
    assert broken["verdict"] == "red" and "no-such-option" in broken["attempts"][0]["judgement"]["failure"]

    done = project.commit({"redis.conf": "no-such-option\n"}).truegreen("verify", "--base", "HEAD")
    assert done.returncode == 2 and "no-such-option" in done.stderr
    assert eventually(lambda: not working_in(os.environ["TRUEGREEN_HOME"]), 10)
