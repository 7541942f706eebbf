import pytest

from till.cart import Cart


def test_empty():
    cart = Cart()
    assert cart.total() == 0


def test_add():
    cart = Cart()
    cart.add('tea', 350, 2)
    assert cart.total() == 700


def test_add_twice_merges():
    cart = Cart()
    cart.add('tea', 350)
    cart.add('tea', 350)
    assert cart.lines == {'tea': (350, 2)}


def test_zero_qty():
    cart = Cart()
    with pytest.raises(ValueError):
        cart.add('tea', 350, 0)
