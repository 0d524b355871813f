"""Look inside a user's position, for the parts of it that can change."""

from collections import deque
from collections.abc import Iterable, Iterator
from enum import Enum
from itertools import islice
from numbers import Number

MOST_PARTS = 200  # that are looked at in one position


def is_immutable(value: object) -> bool:
    """Whether it is made only of Python's immutable types and of frozen dataclasses."""
    if isinstance(value, tuple | frozenset):
        return all(map(is_immutable, value))
    options = getattr(value, "__dataclass_params__", None)
    if options is not None:
        return options.frozen and all(map(is_immutable, attributes_of(value).values()))
    return value is None or isinstance(value, str | bytes | Number | Enum)


def has_only_identity(value: object) -> bool:
    """Whether it is a mutable object that equals only itself."""
    return type(value).__eq__ is object.__eq__ and not is_immutable(value)


def attributes_of(value: object) -> dict[str, object]:
    names = [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]
    return {name: getattr(value, name, None) for name in names}


def inside(position: object) -> Iterator[object]:
    """The position and all that it holds, outermost first, leaving out what is immutable."""
    queue = deque([] if is_immutable(position) else [position])
    for _ in range(MOST_PARTS):
        if not queue:
            return
        value = queue.popleft()
        yield value
        inner: Iterable[object] = ()
        if isinstance(value, tuple | list | frozenset):
            inner = value
        elif not has_only_identity(value):
            inner = (value if isinstance(value, dict) else attributes_of(value)).values()
        queue.extend(item for item in islice(inner, MOST_PARTS) if not is_immutable(item))
