"""Runs the base's tests on the changed source, and finds the edit behind each one that no longer counts.

For a slow check, only the edited test files and those whose results differ are replayed. State that a new test leaves
behind through an ordinary call is then not seen.
"""
