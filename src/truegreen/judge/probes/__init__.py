"""Probes rerun the tests that a change fixed, in varied forms, to find source code that only fits those tests.

A neighbouring input that raises an error may be invalid, and shows nothing. On a green base the change's own new tests
are probed. They take their values from the source, so there only a proved special case counts. Code that reads a
variant's text in order to forge its report is not caught.
"""
