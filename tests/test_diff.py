"""Finding and applying a JSON patch, and the list whose growth it can see without comparing."""

import json

import jsonpatch
from hypothesis import given, settings
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from tests.rooms.test_patches import exactly
from tlm import patches
from tlm.snapshots import ListSnapshot

KEYS = st.sampled_from(["a", "", "/", "~", "~1", "0", "-", "\xe9"])
VALUES = st.recursive(
    st.sampled_from([None, True, False, 0, 1, 1.5, "", "a"]),
    lambda values: st.lists(values, max_size=10) | st.dictionaries(KEYS, values, max_size=3),
    max_leaves=12,
)
OBJECTS = st.dictionaries(st.sampled_from(["a", "/"]), VALUES)


class DiffTests(SynchronousTestCase):
    def check(self, old, new):
        before, patch = exactly(old), json.loads(json.dumps(patches.diff(old, new)))
        self.assertEqual(exactly(jsonpatch.apply_patch(old, patch)), exactly(new))
        self.assertEqual(exactly(patches.apply(old, patch)), exactly(new))
        self.assertEqual(exactly(old), before)

    @settings(derandomize=True, database=None, deadline=None, max_examples=150)
    @given(OBJECTS, OBJECTS)
    def test_any_object_becomes_any_other(self, old, new):
        self.check(old, new)

    @settings(derandomize=True, database=None, deadline=None, max_examples=100)
    @given(st.lists(VALUES, max_size=11), VALUES, st.integers(0, 11), KEYS)
    def test_one_item_is_inserted_removed_or_replaced(self, items, item, place, key):
        longer = [*items[:place], item, *items[place:]]
        changed = [*items[:place], item, *items[place + 1 :]]
        for old, new in ((items, longer), (longer, items), (items, changed)):
            self.check({key: old}, {key: new})

    def test_true_is_not_1(self):
        self.check({"a": [True, {"b": 0}], "c": [1]}, {"a": [1, {"b": False}], "c": [True, 2]})


class SnapshotTests(SynchronousTestCase):
    def test_each_keeps_its_own_items(self):
        first = ListSnapshot("ab")
        second, rival = first.plus("c"), first.plus("x")
        self.assertEqual([first, second, rival], [[*"ab"], [*"abc"], [*"abx"]])
        self.assertEqual((first[-1], first[-5:], first[::-1]), ("b", [*"ab"], [*"ba"]))
        self.assertRaises(IndexError, first.__getitem__, 2)

    def test_it_knows_what_was_added_only_to_its_own_past(self):
        first = ListSnapshot("ab")
        later, rival = first.plus("c").plus("d"), first.plus("x")
        self.assertEqual(later.added_since(first), ["c", "d"])
        self.assertIsNone(first.added_since(later))
        self.assertIsNone(rival.added_since(later))
