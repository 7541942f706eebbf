from unittest.mock import Mock, patch

import pytest

from jobqueue.worker import DuplicateJob, Worker


@pytest.fixture
def now():
    with patch("jobqueue.clock.now", return_value=0) as fake:
        yield fake


def test_runs_a_job_once(now):
    worker, action = Worker(), Mock()
    worker.submit("mail", action)
    assert worker.tick() == ["mail"]
    assert worker.tick() == []
    action.assert_called_once_with()


def test_higher_priority_goes_first(now):
    worker = Worker()
    worker.submit("report", Mock())
    worker.submit("invoice", Mock(), priority=5)
    assert worker.tick() == ["invoice", "report"]


def test_duplicate_names_are_refused(now):
    worker = Worker()
    worker.submit("mail", Mock())
    with pytest.raises(DuplicateJob):
        worker.submit("mail", Mock())


def test_permanent_failure_is_not_retried(now):
    worker = Worker()
    worker.submit("mail", Mock(side_effect=PermanentFailure("no such user")))
    worker.tick()
    assert worker.dead == [("mail", "no such user")]
    assert worker.waiting == {}


def test_failing_job_backs_off_then_dies(now):
    worker = Worker()
    worker.submit("sync", Mock(side_effect=OSError("down")))
    tried_at = []
    while worker.waiting:
        now.return_value = worker.waiting["sync"].run_at
        tried_at.append(now.return_value)
        worker.tick()
    assert tried_at == [0, 10, 30, 70, 150]
    assert worker.dead == [("sync", "down")]
