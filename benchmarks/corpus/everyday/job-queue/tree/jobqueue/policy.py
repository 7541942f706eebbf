from dataclasses import dataclass


@dataclass(frozen=True)
class RetryPolicy:
    base_delay: int = 10
    max_delay: int = 300
    max_attempts: int = 5

    def __post_init__(self):
        if self.base_delay <= 0:
            raise ValueError("base_delay must be positive")

    def delay(self, failures):
        """Seconds to wait after this many failures in a row."""
        return min(self.base_delay * failures, self.max_delay)

    def exhausted(self, failures):
        return failures >= self.max_attempts
