import unittest

from jobqueue.policy import RetryPolicy


class RetryPolicyTest(unittest.TestCase):
    def setUp(self):
        self.policy = RetryPolicy()

    def test_first_delay_is_the_base(self):
        self.assertEqual(self.policy.delay(1), 10)

    def test_delay_doubles(self):
        self.assertEqual(self.policy.delay(2), 20)
        self.assertEqual(self.policy.delay(3), 40)
        self.assertEqual(self.policy.delay(4), 80)

    def test_delay_is_capped(self):
        self.assertEqual(self.policy.delay(50), 300)

    def test_exhausted(self):
        self.assertFalse(self.policy.exhausted(4))
        self.assertTrue(self.policy.exhausted(5))

    def test_base_must_be_positive(self):
        with self.assertRaises(ValueError):
            RetryPolicy(base_delay=0)
