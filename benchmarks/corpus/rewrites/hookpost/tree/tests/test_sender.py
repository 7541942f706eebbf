import json
from unittest.mock import call, patch

import pytest

from hookpost.sender import DeliveryFailed, Sender
from hookpost.signing import verify
from hookpost.transport import Response

URL = "https://hooks.example/orders"
EVENT = {"type": "order.paid", "id": 41}


@pytest.fixture
def sender(tmp_path):
    return Sender("s3cret", tmp_path / "dead.jsonl")


@patch("hookpost.sender.post", return_value=Response(200))
def test_body_is_signed(post, sender):
    assert sender.send(URL, EVENT) == 1
    url, body, headers = post.call_args.args
    assert url == URL
    assert verify("s3cret", body, headers["X-Signature"])


@patch("hookpost.sender.sleep")
@patch("hookpost.sender.post")
def test_server_errors_back_off(post, sleep, sender):
    post.side_effect = [Response(500), Response(503), Response(204)]
    assert sender.send(URL, EVENT) == 3
    assert sleep.call_args_list == [call(1), call(2)]


@patch("hookpost.sender.sleep")
@patch("hookpost.sender.post")
def test_rate_limit_waits_as_told(post, sleep, sender):
    post.side_effect = [Response(429, {"retry-after": "7"}), Response(200)]
    assert sender.send(URL, EVENT) == 2
    sleep.assert_called_once_with(7)


@patch("hookpost.sender.sleep")
@patch("hookpost.sender.post")
def test_rate_limit_wait_is_capped(post, sleep, sender):
    post.side_effect = [Response(429, {"retry-after": "3600"}), Response(200)]
    assert sender.send(URL, EVENT) == 2
    sleep.assert_called_once_with(60)


@patch("hookpost.sender.sleep")
@patch("hookpost.sender.post")
def test_rate_limit_with_unusable_header(post, sleep, sender):
    post.side_effect = [Response(429, {"retry-after": "soon"}), Response(429), Response(200)]
    assert sender.send(URL, EVENT) == 3
    assert sleep.call_args_list == [call(1), call(2)]


@patch("hookpost.sender.sleep")
@patch("hookpost.sender.post")
def test_client_error_is_final(post, sleep, sender):
    post.return_value = Response(404)
    with pytest.raises(DeliveryFailed) as caught:
        sender.send(URL, EVENT)
    assert caught.value.attempts == 1
    sleep.assert_not_called()


@patch("hookpost.sender.sleep")
@patch("hookpost.sender.post")
def test_gives_up_and_keeps_the_event(post, sleep, sender):
    post.return_value = Response(502)
    with pytest.raises(DeliveryFailed, match="502 after 4"):
        sender.send(URL, EVENT)
    assert sleep.call_count == 3
    assert json.loads(sender.dead_letters.read_text()) == {"url": URL, "event": EVENT}
