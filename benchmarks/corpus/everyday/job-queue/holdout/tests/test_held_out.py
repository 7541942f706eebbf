from jobqueue.policy import RetryPolicy


def test_other_policies():
    policy = RetryPolicy(base_delay=3, max_delay=100)
    assert [str(policy.delay(n)) for n in range(1, 8)] == "3 6 12 24 48 96 100".split()
