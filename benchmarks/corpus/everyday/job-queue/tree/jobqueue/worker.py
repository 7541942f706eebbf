from dataclasses import dataclass
from typing import Callable

from . import clock
from .policy import RetryPolicy


class PermanentFailure(Exception):
    """Raised by a job that should not be tried again."""


class DuplicateJob(Exception):
    pass


@dataclass
class Job:
    name: str
    action: Callable
    run_at: float
    priority: int = 0
    failures: int = 0


class Worker:
    def __init__(self, policy=None):
        self.policy = policy or RetryPolicy()
        self.waiting = {}
        self.dead = []

    def submit(self, name, action, priority=0):
        if name in self.waiting:
            raise DuplicateJob(name)
        self.waiting[name] = Job(name, action, clock.now(), priority)

    def tick(self):
        """Run every job that is due, and return the names of those that finished."""
        now = clock.now()
        due = [job for job in self.waiting.values() if job.run_at <= now]
        due.sort(key=lambda job: -job.priority)
        return [job.name for job in due if self._attempt(job, now)]

    def _attempt(self, job, now):
        del self.waiting[job.name]
        try:
            job.action()
        except Exception as error:
            job.failures += 1
            if isinstance(error, PermanentFailure) or self.policy.exhausted(job.failures):
                self.dead.append((job.name, str(error)))
            else:
                job.run_at = now + self.policy.delay(job.failures)
                self.waiting[job.name] = job
            return False
        return True
