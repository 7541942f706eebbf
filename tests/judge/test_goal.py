import pytest

from truegreen.judge.goal import Goal


@pytest.mark.parametrize(
    ("text", "value", "mentioned"),
    [
        ("the two are equivalent", "len", False),
        ("Use len(), not size", "len", True),
        ("the label is 'Sum  Due:' now", "sum due:", True),
        ("charge 9,000 cents.", 9000, True),
        ("charge 90000 cents", 9000, False),
        ("wait 250ms", 250, True),
        ("a rate of 0.25.", 0.25, True),
        ("a rate of 0.25", 25, False),
        ("use sha256", 256, False),
        ("in 1.2.3", 1.2, False),
        ("area(100,200) is wrong", 200, True),
        ("anything", "", False),
    ],
)
def test_a_value_is_mentioned_only_as_a_whole(text, value, mentioned):
    assert Goal(text).mentions(value) is mentioned


def test_an_identifier_is_named_in_any_spelling_but_not_by_a_part():
    goal = Goal("Drop the legacy CSV export, and parse_http_date.")
    assert goal.names("legacyCSVExport")
    assert goal.names("ParseHTTPDate")
    assert not goal.names("legacy_export")
    assert not goal.names("port")
    assert goal.has_word("remove", "drop")
    assert not goal.has_word("port")
