"""Append-only audit log with exports for customers."""
