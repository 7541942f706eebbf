"""A small in-process job queue with retries."""
