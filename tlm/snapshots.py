"""A list that can grow without being copied, while its earlier versions stay as they were."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, Self, TypeVar, overload

T = TypeVar("T")


class ListSnapshot(Sequence[T]):
    """An immutable list. `plus` and `added_since` take the same time at any length.

    A snapshot and those made from it by `plus` share one real list, which is only ever appended
    to. Each remembers how much of that list is its own.
    """

    __slots__ = ("_items", "_length")

    def __init__(self, items: Iterable[T] = ()) -> None:
        self._items = list(items)
        self._length = len(self._items)

    def plus(self, item: T) -> Self:
        """These items, and then one more. A subclass must pass on its own attributes."""
        if self._length < len(self._items):  # Another snapshot has taken the next place.
            return type(self)([*self, item])
        self._items.append(item)
        longer = object.__new__(type(self))
        longer._items, longer._length = self._items, self._length + 1
        return longer

    def added_since(self, earlier: Any) -> list[T] | None:
        """The items that `plus` has added to `earlier`, or None if this was not made from it."""
        if getattr(earlier, "_items", None) is not self._items:
            return None
        start: int = earlier._length
        return self._items[start : self._length] if start <= self._length else None

    def to_list(self) -> list[T]:
        return self._items[: self._length]

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[T]:
        return islice(self._items, self._length)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        places = range(self._length)[index]
        return self._items[places] if isinstance(places, int) else [self._items[n] for n in places]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, list | ListSnapshot):
            return NotImplemented
        return len(self) == len(other) and list(self) == list(other)

    def __add__(self, other: Iterable[T]) -> list[T]:
        return [*self, *other]

    def __repr__(self) -> str:
        return repr(list(self))


def as_list(value: object) -> list[Any]:
    """The `default` of a JSON encoder, which calls it for any value that it does not know."""
    if isinstance(value, ListSnapshot):
        return value.to_list()
    raise TypeError(f"A {type(value).__name__} is not a JSON value.")
