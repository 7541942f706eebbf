"""Loans, returns and fines for a branch library."""
