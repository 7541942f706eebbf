from till.cart import Cart
from till.export import to_tsv
from till.receipt import sample


def test_empty_export():
    assert to_tsv(Cart()) == ""


def test_export():
    assert to_tsv(sample()) == "tea\t350\t2\nmug\t1200\t1\n"
