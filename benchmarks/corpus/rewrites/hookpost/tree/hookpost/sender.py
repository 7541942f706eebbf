import json
from time import sleep

from .policy import Policy
from .signing import sign
from .transport import post


class DeliveryFailed(Exception):
    def __init__(self, status, attempts):
        super().__init__(f"gave up with status {status} after {attempts} attempt(s)")
        self.status = status
        self.attempts = attempts


class Sender:
    def __init__(self, secret, dead_letters, policy=Policy()):
        self.secret = secret
        self.dead_letters = dead_letters
        self.policy = policy

    def send(self, url, event):
        """Deliver the event and return how many attempts it took."""
        body = json.dumps(event, sort_keys=True).encode()
        headers = {"X-Signature": sign(self.secret, body)}
        for attempt in range(1, self.policy.attempts + 1):
            response = post(url, body, headers)
            if response.status < 300:
                return attempt
            if attempt == self.policy.attempts or not self.policy.should_retry(response):
                break
            sleep(self.policy.delay(attempt, response))
        with open(self.dead_letters, "a") as file:
            file.write(json.dumps({"url": url, "event": event}) + "\n")
        raise DeliveryFailed(response.status, attempt)
