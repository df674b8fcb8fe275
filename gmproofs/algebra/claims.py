"""Claims about one distribution, with every name resolved and every quantifier over graphs unrolled."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from gmproofs.algebra.formulas import Formula, Mul, Values
from gmproofs.algebra.graph import Graph
from gmproofs.algebra.substitution import fresh_value, substitute
from gmproofs.errors import Location

Operator = Literal["=", "<=", ">=", "<", ">"]


class Independent(NamedTuple):
    """I(left; right | given) = 0. The sets may be empty or overlap."""

    left: frozenset[str]
    right: frozenset[str]
    given: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Relation:
    """Holds for all free values at which both sides are defined."""

    left: Formula
    operator: Operator
    right: Formula


@dataclass(frozen=True)
class Proportional:
    left: Formula
    right: Formula
    values: Values

    @cached_property
    def definition(self) -> Relation:
        taken = {*self.left.free, *self.right.free, *self.values}
        others = {}
        for value in self.values:
            others[value] = fresh_value(value.variable, taken)
            taken.add(others[value])
        return Relation(
            Mul((self.left, substitute(self.right, others))),
            "=",
            Mul((substitute(self.left, others), self.right)),
        )


@dataclass(frozen=True)
class Factorizes:
    """The marginal of p on the graph's nodes lies in the graph's family."""

    graph: Graph


@dataclass(frozen=True)
class Fact:
    """A statement about graphs, sets or integers, already evaluated."""

    holds: bool
    text: str = ""


@dataclass(frozen=True)
class Not:
    claim: Claim


@dataclass(frozen=True)
class And:
    claims: tuple[Claim, ...]


@dataclass(frozen=True)
class Or:
    claims: tuple[Claim, ...]


Claim = Independent | Relation | Proportional | Factorizes | Fact | Not | And | Or


class Step(NamedTuple):
    claim: Claim
    reason: Claim | None = None
    location: Location | None = None


@dataclass(frozen=True)
class Chain:
    """A derivation. `ends` relates its first formula to its last, when there are several steps."""

    steps: tuple[Step, ...]
    ends: Claim | None = None


def basic_claims(*claims: Claim) -> Iterator[Independent | Relation | Factorizes | Fact]:
    """What is left when `not`, `and` and `or` are taken away, and `propto` is written out."""
    for claim in claims:
        match claim:
            case Not(inner):
                yield from basic_claims(inner)
            case And(parts) | Or(parts):
                yield from basic_claims(*parts)
            case Proportional():
                yield claim.definition
            case _:
                yield claim
