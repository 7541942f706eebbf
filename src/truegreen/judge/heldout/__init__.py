"""Tests that the agent never sees: the user's own, some withheld from the suite, or an examiner's."""
