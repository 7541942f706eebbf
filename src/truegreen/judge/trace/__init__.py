"""Finds which changed lines each test runs, and what changed functions receive, return and raise."""
