import re

import pytest

from prettytable import PrettyTable
from prettytable.colortable import ColorTable, Theme, Themes


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize(
    "theme", [Themes.DEFAULT, Themes.OCEAN, Theme("1;31", junction_color="38;5;200")]
)
def test_coloured_table_looks_like_the_plain_one(theme, header):
    tables = PrettyTable(["Name", "Qty"]), ColorTable(["Name", "Qty"], theme=theme)
    for table in tables:
        table.title = "Stock"
        table.add_row(["washers", 1200])
    plain, coloured = (table.get_string(header=header) for table in tables)
    assert re.sub(r"\x1b\[[0-9;]*m", "", coloured) == plain
