"""Finds which changed lines each test runs, and what changed functions receive, return and raise.

Markers are written into a private copy, so nothing is installed in the project. The traced run never decides whether
the check is green, and a test that ends differently in it counts as not traced.

Not traced: code that runs outside the copy; uses of a constant or a data file; and tests behind a script that stops
when its linter rejects the marked copy.
"""
