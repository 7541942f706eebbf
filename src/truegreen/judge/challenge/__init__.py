"""The challenge: a second agent tries to break a green change with a test, and truegreen runs that test itself.

The challenger never gets the first agent's words or the held-out tests, and its edits other than new test files are
dropped. A test that starts one of the project's scripts, or loads one of its data files, counts as running its code.
"""
