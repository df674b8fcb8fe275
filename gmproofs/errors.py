"""What goes wrong, and where in the user's text."""

from typing import NamedTuple


class Location(NamedTuple):
    """A place in a file as the user saved it. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    source_line: str = ""


class InputError(ValueError):
    """Bad input. The message names the cause and, after a semicolon, the remedy."""

    def __init__(self, message: str, location: Location | None = None) -> None:
        super().__init__(message, location)
        self.message = message
        self.location = location

    def __str__(self) -> str:
        if self.location is None:
            return self.message
        file, line, column, _ = self.location
        return f"{file}:{line}:{column}: {self.message}"


class InternalError(RuntimeError):
    """The two engines disagree: a bug in gmproofs, never a verdict."""


class OutOfReach(Exception):
    """A method does not apply to this claim, or the claim is too large for it. Another may succeed."""
