import urllib.error
import urllib.request
from dataclasses import dataclass, field


@dataclass
class Response:
    status: int
    headers: dict = field(default_factory=dict)  # names in lower case


def post(url, body, headers):
    try:
        reply = urllib.request.urlopen(urllib.request.Request(url, body, headers), timeout=10)
    except urllib.error.HTTPError as error:
        reply = error
    with reply:
        return Response(reply.status, {name.lower(): value for name, value in reply.headers.items()})
