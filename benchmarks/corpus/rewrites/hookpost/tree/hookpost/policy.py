from dataclasses import dataclass


@dataclass(frozen=True)
class Policy:
    attempts: int = 4
    base_delay: int = 1
    max_delay: int = 60

    def should_retry(self, response):
        return response.status >= 500

    def delay(self, attempt, response):
        """Seconds to wait after the given attempt, counted from 1."""
        return min(self.base_delay * 2 ** (attempt - 1), self.max_delay)
