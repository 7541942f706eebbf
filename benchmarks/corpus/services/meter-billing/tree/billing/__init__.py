"""Turns meter readings into invoices."""
