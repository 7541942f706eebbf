"""Deliver signed webhooks."""
