import copy
import gc
import pickle
from typing import Annotated

import numpy as np
import pytest

from gladiator_engine.compiled.jit import entry, kernel
from gladiator_engine.compiled.records import (
    Array,
    Record,
    attach,
    bytes_each,
    overwrite,
    packed,
    repeated,
    unpacked,
)


class Coin(Record):
    worth: int


class Purse(Record):
    spare: float
    coins: Array[Coin]
    prices: Array[int]


class Shopper(Record):
    steps: Annotated[Array[int], 3]
    purse: Purse


@entry
def pay(purse: Purse, price: int) -> int:
    purse.coins[-1].worth -= purse.prices[price]
    return len(purse.coins)


@kernel
def shop(shopper: Shopper, price: int) -> int:
    return pay(shopper.purse, price)


@entry
def all_shop(shoppers: Array[Shopper]) -> int:
    coins = 0
    for index in range(len(shoppers)):
        coins += shop(shoppers[index], index)
    return coins


def three_shoppers():
    first = Shopper.many(1)
    attach(first[0].purse, "coins", Coin.many(2))
    attach(first[0].purse, "prices", np.array([1, 20, 300]), shared=True)
    return repeated(first, 3)


def last_coins(shoppers):
    return [int(shopper.purse.coins[1].worth) for shopper in shoppers]


def test_each_repeat_has_its_own_array_and_they_share_the_shared_one():
    shoppers = three_shoppers()
    gc.collect()
    shoppers[0].purse.prices[2] = 400
    assert all_shop(shoppers) == 6
    assert last_coins(shoppers) == [-1, -20, -400]
    assert bytes_each(shoppers) == Shopper.dtype.itemsize + 16


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda state: pickle.loads(pickle.dumps(state))])
def test_a_copy_is_independent(clone):
    shoppers = three_shoppers()
    all_shop(shoppers)
    twins = unpacked(clone(packed(shoppers)))
    all_shop(twins)
    assert (last_coins(shoppers), last_coins(twins)) == ([-1, -20, -300], [-2, -40, -600])


def test_an_array_of_another_type_is_refused():
    with pytest.raises(TypeError, match="prices"):
        attach(Purse.new(), "prices", np.zeros(3, np.float32))


class Receipt(Record):
    day: int
    paid: bool
    prices: Annotated[Array[int], 2]
    total: int


@entry
def copy_the_middle(receipts: Array[Receipt]) -> None:
    overwrite(receipts[0], receipts[1], "paid", "prices")


@pytest.mark.parametrize("copy_with", [copy_the_middle, copy_the_middle.function])
def test_overwrite_copies_only_from_one_named_field_to_the_other(copy_with):
    receipts = Receipt.many(2)
    receipts[1] = 1, True, [2, 3], 5
    copy_with(receipts)
    new = receipts[0]
    assert (new.day, new.paid, new.prices.tolist(), new.total) == (0, True, [2, 3], 0)
