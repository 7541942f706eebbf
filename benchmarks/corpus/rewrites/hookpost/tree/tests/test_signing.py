from hookpost.signing import sign, verify


def test_round_trip():
    assert verify("key", b"body", sign("key", b"body"))


def test_other_body_is_refused():
    assert not verify("key", b"other", sign("key", b"body"))
