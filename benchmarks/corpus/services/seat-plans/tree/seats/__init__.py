"""Seat-based subscriptions for team workspaces."""
