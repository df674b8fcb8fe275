"""Python's own settings, relaxed while a check runs and then put back."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_RECURSION_LIMIT = 14_000
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


@contextmanager
def deep_recursion() -> Iterator[None]:
    """A recursive macro nests formulas far deeper than Python allows by default."""
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(max(usual, _RECURSION_LIMIT))
    try:
        yield
    finally:
        sys.setrecursionlimit(usual)


@contextmanager
def rare_collections() -> Iterator[None]:
    """Formulas and proofs are many small objects without cycles, which the collector would scan again and again."""
    usual = gc.get_threshold()
    gc.set_threshold(usual[0] and max(usual[0], _OBJECTS_BETWEEN_COLLECTIONS))
    try:
        yield
    finally:
        gc.set_threshold(*usual)
