from spell import in_words


def test_more():
    assert in_words(90) == "ninety"
    assert in_words(300001) == "three hundred thousand one"
