"""One line of an explanation."""

from typing import NamedTuple

from gmproofs.algebra.claims import Claim
from gmproofs.algebra.formulas import Formula


class Note(NamedTuple):
    text: str
    math: Formula | Claim | None = None
