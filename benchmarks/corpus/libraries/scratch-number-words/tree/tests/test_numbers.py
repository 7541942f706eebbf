import json
from pathlib import Path

import pytest

from spell import in_words

CASES = json.loads(Path(__file__).with_name("cases.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: str(case["n"]))
def test_in_words(case):
    assert in_words(case["n"]) == case["words"]
