"""Signs, in the source that a change adds, that it was written for the tests and not for the goal."""
