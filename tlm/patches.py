"""JSON Patch (RFC 6902): finding what has changed between two views, and applying that.

A view is never changed once it is made, and the next one reuses its parts that are still true. So
`diff` skips whatever is the same object in both, and its time depends on the size of the change.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import compress, repeat
from operator import is_, is_not
from typing import Any, TypeAlias

import orjson

from tlm.messages import Fields
from tlm.snapshots import ListSnapshot, as_list

Patch: TypeAlias = list[Fields]

MAX_LIST_OPERATIONS = 8  # A list that needs more is replaced whole, which is about as short.
CACHED_COMPARISONS = 32

_ABSENT = object()
_SCALARS = frozenset({str, int, float, bool, type(None)})
_LISTS = (list, tuple, ListSnapshot)
# Everyone in a room needs the same comparisons, as of its players. An entry keeps both of its lists
# alive, so no other object can take the ids in its key.
_comparisons: dict[tuple[int, int, str], tuple[Patch | None, object, object]] = {}


def is_patchable(old: object, new: object) -> bool:
    """Whether both are views of one room."""
    return isinstance(old, dict) and isinstance(new, dict) and old.get("room") == new.get("room")


def diff(old: Mapping[Any, Any], new: Mapping[Any, Any], path: str = "") -> Patch:
    """The operations that turn one JSON object into another."""
    patch: Patch = []
    kept = len(new)
    # Most fields are the same object in both. `map` skips those much faster than a loop would.
    differs = map(is_not, map(old.get, new, repeat(_ABSENT)), new.values())
    for key, value in compress(new.items(), differs):
        if (was := old.get(key, _ABSENT)) is _ABSENT:
            kept -= 1
            patch.append({"op": "add", "path": path + _pointer(key), "value": value})
        elif (kind := type(value)) not in _SCALARS:
            if value or was != value:
                patch += _diff_values(was, value, path + _pointer(key))
        elif kind is not type(was) or value != was:  # To Python, True equals 1.
            patch.append({"op": "replace", "path": path + _pointer(key), "value": value})
    if kept < len(old):
        patch[:0] = [{"op": "remove", "path": path + _pointer(k)} for k in old if k not in new]
    return patch


def _diff_values(old: Any, new: Any, path: str) -> Patch:
    patch: Patch | None = None
    if type(new) is list is type(old):
        patch = _cached_edits(old, new, path) if old and new else _edits(old, new, path)
    elif isinstance(new, dict):
        patch = diff(old, new, path) if isinstance(old, dict) else None
    elif isinstance(new, ListSnapshot) and (added := new.added_since(old)) is not None:
        patch = [{"op": "add", "path": f"{path}/-", "value": item} for item in added]
    elif isinstance(new, _LISTS) and isinstance(old, _LISTS):
        patch = _edits(list(old), list(new), path)
    elif _is_same(old, new):
        patch = []
    return [{"op": "replace", "path": path, "value": new}] if patch is None else patch


def _cached_edits(old: list[Any], new: list[Any], path: str) -> Patch | None:
    if (entry := _comparisons.get(key := (id(old), id(new), path))) is None:
        if len(_comparisons) >= CACHED_COMPARISONS:
            _comparisons.clear()
        entry = _comparisons[key] = _edits(old, new, path), old, new
    return entry[0]


def _edits(old: list[Any], new: list[Any], path: str) -> Patch | None:
    """The operations on a list's items, or None if it is better to replace the list."""
    if not (old and new):
        return None if old or new else []
    if len(old) == len(new):
        if type(new[0]) in _SCALARS and _is_same(old, new):
            return []
        patch: Patch = []
        for place, item in enumerate(new):
            if item is not old[place]:
                patch += _diff_values(old[place], item, f"{path}/{place}")
                if len(patch) > MAX_LIST_OPERATIONS:
                    return None
        return patch
    shorter, longer = (old, new) if len(old) < len(new) else (new, old)
    place = len(shorter)
    if len(longer) > place + 1:
        return None
    if longer[:place] != shorter:
        place = next(n for n, item in enumerate(shorter) if item != longer[n])
    rest = longer[:place] + longer[place + 1 :]
    if not (all(map(is_, shorter, rest)) or _is_same(shorter, rest)):
        return None
    if shorter is new:
        return [{"op": "remove", "path": f"{path}/{place}"}]
    return [{"op": "add", "path": f"{path}/{place}", "value": new[place]}]


def _is_same(old: Any, new: Any) -> bool:
    """Whether they are the same in JSON, where true is not 1."""
    return bool(old == new) and _encoded(old) == _encoded(new)


def _encoded(value: Any) -> bytes:
    return orjson.dumps(value, as_list, orjson.OPT_NON_STR_KEYS)


@lru_cache(1024, typed=True)
def _pointer(key: Any) -> str:
    """One step of a path (RFC 6901). A key that is not a string is written as JSON writes it."""
    name: str = next(iter(orjson.loads(_encoded({key: None}))))
    return "/" + name.replace("~", "~0").replace("/", "~1")


def apply(view: Fields, patch: Sequence[Fields], snapshots: bool = False) -> Fields:
    """The view after a patch. It shares what did not change with the old one, which is unchanged.

    With `snapshots`, a list that is appended to becomes a `ListSnapshot`, and is not copied.
    A patch that does not fit the view raises LookupError, TypeError or ValueError.
    """
    for operation in patch:
        steps = [s.replace("~1", "/").replace("~0", "~") for s in operation["path"].split("/")[1:]]
        view = _edited(view, steps, operation, snapshots)
    return view


def _edited(parent: Any, steps: Sequence[str], operation: Fields, snapshots: bool) -> Any:
    key: str | int
    step, *rest = steps
    if isinstance(parent, dict):
        parent, key = parent.copy(), step
    elif step == "-" and snapshots:
        snapshot = parent if isinstance(parent, ListSnapshot) else ListSnapshot(parent)
        return snapshot.plus(operation["value"])
    else:
        parent, key = list(parent), len(parent) if step == "-" else int(step)
    if rest:
        parent[key] = _edited(parent[key], rest, operation, snapshots)
    elif operation["op"] == "remove":
        del parent[key]
    elif operation["op"] == "add" and isinstance(key, int):
        parent.insert(key, operation["value"])
    else:
        parent[key] = operation["value"]
    return parent
