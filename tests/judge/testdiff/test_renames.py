"""Renames in the source that reach the tests, each beside a change that only looks like one."""

import pytest
from support.suites import compare, is_test, outcome

from truegreen.core.change import MemoryFiles, change_from
from truegreen.judge.replay.renamed_tests import renamed_tests

QUEUE = """export class Queue {
  #running = 0;
  get running() { return this.#running; }
  add(job) { const add = this.jobs.add(job); return add; }
}
export class Pool { add(job) {} }
"""
TEST = """import { Queue } from '../src/queue.js';
test('Queue add', () => {
  const queue = new Queue(), seen = new Set();
  seen.add('add');
  expect(queue.add(1)).toBe(7);
  expect(queue.running).toBe(1);
});
"""
BASE = {"src/queue.js": QUEUE, "test/q.test.js": TEST}
RENAMED = QUEUE.replace("get running", "get active").replace("  add(job) {", "  push(job) {")
FOLLOWING = TEST.replace("queue.add", "queue.push").replace("queue.running", "queue.active")
MOVED = {"src/queue.js": None, "src/job-list.js": RENAMED.replace("Queue", "JobList")}
FOLLOWING_MOVE = (
    FOLLOWING.replace("Queue }", "JobList }").replace("Queue(", "JobList(").replace("queue.js", "job-list.js")
)
BESIDE = QUEUE.replace("  add(job) {", "  push(job) {}\n  add(job) {").replace("{ add(job)", "{ push(job)")


def applied(edits):
    base, edits = ({path: text and text.encode() for path, text in files.items()} for files in (BASE, edits))
    return renamed_tests(change_from(MemoryFiles(base), edits), is_test).get("test/q.test.js", b"").decode()


@pytest.mark.parametrize(("source", "test"), [({"src/queue.js": RENAMED}, FOLLOWING), (MOVED, FOLLOWING_MOVE)])
def test_a_rename_is_followed_but_excuses_no_weaker_assertion(source, test):
    assert outcome(compare(BASE, source | {"test/q.test.js": test})) == "kept"
    weaker = source | {"test/q.test.js": test.replace("toBe(7)", "toBeTruthy()")}
    assert outcome(compare(BASE, weaker)) == "assertion-weakened"
    assert applied(weaker) == test


def test_a_new_method_beside_the_old_one_is_no_rename():
    edits = {"src/queue.js": BESIDE, "test/q.test.js": TEST.replace("queue.add", "queue.push")}
    assert "test-rewritten" in outcome(compare(BASE, edits)).split()
    assert not applied(edits)
