from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from questionnaires.schema.dividing import divide_safely


def divide(keys):
    return dict(divide_safely(list(enumerate(keys)), lambda row: row[1]))


def sizes(keys):
    return {key: len(rows) for key, rows in divide(keys).items()}


@given(st.lists(st.sampled_from([None, *"AAAABBBCCD"]), min_size=5, max_size=60))
def test_every_row_is_in_one_piece_of_five_or_more_under_its_own_key_or_none(keys):
    pieces = divide(keys)
    assert sorted(row for rows in pieces.values() for row in rows) == list(enumerate(keys))
    assert min(map(len, pieces.values())) >= 5
    assert all(own == key for key, rows in pieces.items() if key for _number, own in rows)


@given(st.lists(st.sampled_from("AAAABBBCCD"), min_size=5, max_size=60), st.randoms())
def test_the_pieces_sizes_do_not_tell_the_order(keys, random):
    assert sizes(random.sample(keys, len(keys))) == sizes(keys)


def test_classes_of_five_or_more_lose_nothing():
    keys = "A" * 5 + "B" * 30
    assert sizes(keys) == Counter(keys)


def test_a_small_class_costs_the_largest_a_few_rows_and_no_class_all():
    assert sizes("A" * 100 + "B" * 40 + "C" * 3) == {"A": 98, "B": 40, None: 5}
    assert sizes("A" * 7 + "B" * 7 + "C") == {"A": 5, "B": 5, None: 5}


def test_the_smallest_class_is_pooled_where_none_can_spare_enough():
    assert sizes("A" * 6 + "B" * 5 + "C") == {"A": 6, None: 6}
