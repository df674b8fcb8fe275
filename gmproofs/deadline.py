"""The time allowed for one instance of a claim. Long loops call `tick`."""

from contextvars import ContextVar
from math import inf
from time import monotonic

_END: ContextVar[float] = ContextVar("deadline", default=inf)


class OutOfTime(BaseException):
    """Not an `Exception`, so that no library's blanket handler swallows it."""


class Deadline:
    """`with Deadline(seconds):` never extends an enclosing deadline."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds

    def __enter__(self) -> None:
        self._token = _END.set(min(_END.get(), monotonic() + self._seconds))

    def __exit__(self, *_: object) -> None:
        _END.reset(self._token)


def seconds_left() -> float:
    return _END.get() - monotonic()


def tick() -> None:
    if monotonic() > _END.get():
        raise OutOfTime
