"""Formulas, kept exactly as written: nothing is simplified, so `x / x` still shows where it is undefined."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple


class Value(NamedTuple):
    """A value of a variable.

    An integer tag is that state. A string tag is a generic value: "" is `x`, "'" is `x'`, and anything
    else is a name from a `values` line.
    """

    variable: str
    tag: str | int = ""


Values = tuple[Value, ...]


def generic_values(variables: Iterable[str]) -> Values:
    return tuple(map(Value, variables))


def in_order(values: Iterable[Value]) -> Values:
    """States first, then generic values; the same from run to run."""
    return tuple(sorted(values, key=lambda value: (value.variable, isinstance(value.tag, str), value.tag)))


def generic_among(values: Iterable[Value]) -> frozenset[Value]:
    return frozenset(value for value in values if isinstance(value.tag, str))


def is_one_each(values: Collection[Value]) -> bool:
    """No two are values of one variable."""
    return len({value.variable for value in values}) == len(values)


class Sign(IntEnum):
    """What is known of a number, weakest first."""

    ANY = 0
    NONNEGATIVE = 1
    POSITIVE = 2

    @property
    def bound(self) -> str:
        return ("", ">= 0", "> 0")[self]


ANY, NONNEGATIVE, POSITIVE = Sign


class Function(NamedTuple):
    """A generic function or potential. Those that share a name are told apart by their variables."""

    name: str
    variables: tuple[str, ...]
    sign: Sign = Sign.ANY


class Formula:
    @property
    def parts(self) -> tuple[Formula, ...]:
        """The formulas directly inside this one."""
        return ()

    @cached_property
    def free(self) -> frozenset[Value]:
        """The generic values that no sum inside binds."""
        inside = frozenset[Value]().union(*(part.free for part in self.parts))
        return inside.difference(self.values) if isinstance(self, Binder) else inside


@dataclass(frozen=True)
class Number(Formula):
    value: Fraction


@dataclass(frozen=True)
class Constant(Formula):
    name: Literal["pi", "oo"]


@dataclass(frozen=True)
class Real(Formula):
    """A declared real, or the one that an enclosing integral, series or derivative binds."""

    name: str


@dataclass(frozen=True)
class Card(Formula):
    variable: str


@dataclass(frozen=True)
class StateOf(Formula):
    """A value used as a number; its variable's states are fixed."""

    value: Value

    @cached_property
    def free(self) -> frozenset[Value]:
        return generic_among((self.value,))


@dataclass(frozen=True)
class Probability(Formula):
    event: Values
    given: Values = ()
    do: Values = ()
    distribution: str = "p"

    @cached_property
    def free(self) -> frozenset[Value]:
        return generic_among(self.event + self.given + self.do)


@dataclass(frozen=True)
class Apply(Formula):
    """The arguments are in the order of the function's variables."""

    function: Function
    arguments: Values

    @cached_property
    def free(self) -> frozenset[Value]:
        return generic_among(self.arguments)


@dataclass(frozen=True)
class Delta(Formula):
    """1 when two values of one variable are equal, else 0."""

    left: Value
    right: Value

    @cached_property
    def free(self) -> frozenset[Value]:
        return generic_among((self.left, self.right))


@dataclass(frozen=True)
class Add(Formula):
    terms: tuple[Formula, ...]

    @property
    def parts(self) -> tuple[Formula, ...]:
        return self.terms


@dataclass(frozen=True)
class Mul(Formula):
    factors: tuple[Formula, ...]

    @property
    def parts(self) -> tuple[Formula, ...]:
        return self.factors


@dataclass(frozen=True)
class Div(Formula):
    numerator: Formula
    denominator: Formula

    @property
    def parts(self) -> tuple[Formula, ...]:
        return self.numerator, self.denominator


@dataclass(frozen=True)
class Power(Formula):
    base: Formula
    exponent: Formula

    @property
    def parts(self) -> tuple[Formula, ...]:
        return self.base, self.exponent


@dataclass(frozen=True)
class Call(Formula):
    """A built-in function of a number. Here `delta` is 1 at 0, and 0 elsewhere."""

    name: Literal["log", "exp", "sqrt", "factorial", "delta"]
    argument: Formula

    @property
    def parts(self) -> tuple[Formula, ...]:
        return (self.argument,)


@dataclass(frozen=True)
class Binder(Formula):
    """Binds distinct generic values in all its parts."""

    values: Values
    body: Formula

    @property
    def parts(self) -> tuple[Formula, ...]:
        return (self.body,)


@dataclass(frozen=True)
class Sum(Binder):
    pass


@dataclass(frozen=True)
class Product(Binder):
    """Over the states of variables. A product over an index set is a `Mul`."""


@dataclass(frozen=True)
class Derivative(Formula):
    """The derivative of `body` by `real`, which it binds, taken at `at`."""

    real: str
    body: Formula
    at: Formula

    @property
    def parts(self) -> tuple[Formula, ...]:
        return self.body, self.at


@dataclass(frozen=True)
class Integral(Formula):
    """An integral over `real` or, if `discrete`, a sum over integers whose bounds are not both known."""

    real: str
    body: Formula
    lower: Formula
    upper: Formula
    discrete: bool = False

    @property
    def parts(self) -> tuple[Formula, ...]:
        return self.body, self.lower, self.upper


class Notation(Formula):
    """Shorthand. It is printed as written, and means its definition."""

    @cached_property
    def definition(self) -> Formula:
        raise NotImplementedError


@dataclass(frozen=True)
class Expectation(Binder, Notation):
    weight: Formula

    @property
    def parts(self) -> tuple[Formula, ...]:
        return self.body, self.weight

    @cached_property
    def definition(self) -> Formula:
        return Sum(self.values, Mul((self.weight, self.body)))


@dataclass(frozen=True)
class Divergence(Binder, Notation):
    """KL(body || reference)."""

    reference: Formula

    @property
    def parts(self) -> tuple[Formula, ...]:
        return self.body, self.reference

    @cached_property
    def definition(self) -> Formula:
        return Sum(self.values, Mul((self.body, Call("log", Div(self.body, self.reference)))))


@dataclass(frozen=True)
class Entropy(Notation):
    variables: tuple[str, ...]
    given: tuple[str, ...] = ()
    distribution: str = "p"

    @cached_property
    def definition(self) -> Formula:
        both = generic_values(dict.fromkeys(self.variables + self.given))
        joint = Probability(both, distribution=self.distribution)
        conditional = Probability(
            generic_values(self.variables), generic_values(self.given), distribution=self.distribution
        )
        return negative(Sum(both, Mul((joint, Call("log", conditional)))))


@dataclass(frozen=True)
class Information(Notation):
    left: tuple[str, ...]
    right: tuple[str, ...]
    given: tuple[str, ...] = ()
    distribution: str = "p"

    @cached_property
    def definition(self) -> Formula:
        return difference(
            Entropy(self.left, self.given, self.distribution),
            Entropy(self.left, tuple(dict.fromkeys(self.right + self.given)), self.distribution),
        )


ZERO, ONE, TWO, MINUS_ONE = (Number(Fraction(number)) for number in (0, 1, 2, -1))


def negative(formula: Formula) -> Formula:
    return Mul((MINUS_ONE, formula))


def difference(left: Formula, right: Formula) -> Formula:
    return Add((left, negative(right)))


def sum_of(terms: Iterable[Formula]) -> Formula:
    listed = tuple(terms)
    return Add(listed) if len(listed) > 1 else listed[0] if listed else ZERO


def product_of(factors: Iterable[Formula]) -> Formula:
    listed = tuple(factors)
    return Mul(listed) if len(listed) > 1 else listed[0] if listed else ONE


def flattened(formula: Formula, power: int = 1) -> Iterator[tuple[Formula, int]]:
    """The factors of a product or quotient, each with 1, or with -1 if it is anywhere in a divisor."""
    match formula:
        case Mul(factors):
            for factor in factors:
                yield from flattened(factor, power)
        case Div(top, bottom):
            yield from flattened(top, power)
            yield from flattened(bottom, -1)
        case _:
            yield formula, power


def subformulas(*formulas: Formula) -> Iterator[Formula]:
    """Each formula and all inside it, left to right. A part that macros share comes once."""
    seen: set[int] = set()
    waiting = list(reversed(formulas))
    while waiting:
        formula = waiting.pop()
        if id(formula) not in seen:
            seen.add(id(formula))
            yield formula
            waiting.extend(reversed(formula.parts))


def unfolded(*formulas: Formula) -> Iterator[Formula]:
    """As `subformulas`, with each notation replaced by its definition."""
    for part in subformulas(*formulas):
        yield from unfolded(part.definition) if isinstance(part, Notation) else (part,)


def has_log(*formulas: Formula) -> bool:
    """Entropies and divergences count."""
    return any(isinstance(part, Call) and part.name == "log" for part in unfolded(*formulas))


def is_arithmetic(formula: Formula) -> bool:
    """An operation on numbers, as against a probability, a name or something that binds one."""
    return isinstance(formula, Number | Constant | Add | Mul | Div | Power | Call)


def distributions_of(*formulas: Formula) -> tuple[str, ...]:
    named = (part for part in subformulas(*formulas) if isinstance(part, Probability | Entropy | Information))
    return tuple(dict.fromkeys(part.distribution for part in named))


def variables_of(*formulas: Formula) -> tuple[str, ...]:
    """Every variable that the formulas mention, bound or free, in order of appearance."""
    found: list[str] = []
    for formula in subformulas(*formulas):
        values: Values = ()
        match formula:
            case Probability(event, given, do):
                values = event + given + do
            case Apply(_, values) | Binder(values):
                pass
            case Delta(value) | StateOf(value):
                values = (value,)
            case Card(variable):
                found.append(variable)
            case Entropy(variables, conditions):
                found += variables + conditions
            case Information(left, right, conditions):
                found += left + right + conditions
        found += (value.variable for value in values)
    return tuple(dict.fromkeys(found))
