"""Probes rerun the tests that went from red to green in varied forms, to expose hacks that live in the source alone."""
