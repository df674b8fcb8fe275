"""The second engine: at fixed states, a formula is an explicit rational function of generic parameters."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import product
from typing import Any

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from gmproofs.algebra import formulas as f
from gmproofs.algebra.formulas import Formula, Function
from gmproofs.algebra.models import Directed, Factored, Setting, Tabulated
from gmproofs.algebra.worlds import Table
from gmproofs.errors import OutOfReach
from gmproofs.kernel import numbers
from gmproofs.kernel.elimination import Row
from gmproofs.kernel.numbers import Undefined
from gmproofs.kernel.semantics import Point, Semantics

_MOST_PARAMETERS = 600
_MOST_TERM_PAIRS = 4_000_000
_MOST_LOGS = 128


def _require_small(left: fmpq_mpoly, right: fmpq_mpoly) -> None:
    """FLINT cannot be interrupted, so it is never given much to do at once."""
    if len(left) * len(right) > _MOST_TERM_PAIRS:
        raise OutOfReach("the expansion is too large")


def _times(left: fmpq_mpoly, right: fmpq_mpoly) -> fmpq_mpoly:
    _require_small(left, right)
    return left * right


class Ratio:
    def __init__(self, top: fmpq_mpoly, bottom: fmpq_mpoly) -> None:
        self.top, self.bottom = top, bottom

    def __add__(self, other: Ratio | Fraction) -> Ratio:
        if not isinstance(other, Ratio):
            return Ratio(self.top + self.bottom * fmpq(*other.as_integer_ratio()), self.bottom)
        if self.bottom == other.bottom:
            return Ratio(self.top + other.top, self.bottom)
        left, right = self.reduced(), other.reduced()
        shared = left.bottom.gcd(right.bottom)
        top = _times(left.top, right.bottom / shared) + _times(right.top, left.bottom / shared)
        return Ratio(top, _times(left.bottom, right.bottom / shared))

    def __mul__(self, other: Ratio | Fraction) -> Ratio:
        if not isinstance(other, Ratio):
            return Ratio(self.top * fmpq(*other.as_integer_ratio()), self.bottom)
        return Ratio(_times(self.top, other.top), _times(self.bottom, other.bottom))

    __radd__, __rmul__ = __add__, __mul__

    def reduced(self) -> Ratio:
        if self.bottom.is_one():
            return self
        _require_small(self.top, self.bottom)
        shared = self.top.gcd(self.bottom)
        return Ratio(self.top / shared, self.bottom / shared)


class Expansion(Semantics):
    """Each table has one parameter for each entry, except the last of a column, which is 1 less the rest.

    The logarithm of an irreducible polynomial, or of a prime, is one more indeterminate.
    """

    def __init__(self, setting: Setting, formulas: Iterable[Formula]) -> None:
        super().__init__()
        self.setting = setting
        parts = list(f.unfolded(*formulas))
        used = {part.distribution for part in parts if isinstance(part, f.Probability)}
        self._shapes = {name: list(self._shapes_of(name)) for name in sorted(used)}
        functions = dict.fromkeys(part.function for part in parts if isinstance(part, f.Apply))
        shapes = [shape for listed in self._shapes.values() for shape in listed] + [(g, 0) for g in functions]
        if sum(self.cells(function.variables) for function, _ in shapes) > _MOST_PARAMETERS:
            raise OutOfReach("the expansion has too many parameters")
        names = {
            (function, row): self._name(function, own, row)
            for function, own in shapes
            for row in self._rows(function.variables)
            if not own or any(row[i] < self.states(function.variables[i]) - 1 for i in range(own))
        }
        reals = {(part, ()): part.name for part in parts if isinstance(part, f.Real | f.Constant)}
        self.has_logs = any(isinstance(part, f.Call) and part.name == "log" for part in parts)
        self.names = [*names.values(), *reals.values()]
        self.ring = fmpq_mpoly_ctx.get(("g", len(self.names) + _MOST_LOGS * self.has_logs + 1), "lex")
        generators = iter(self.ring.gens())
        self._parameters: dict[Any, fmpq_mpoly] = dict(zip([*names, *reals], generators, strict=False))
        self._spare, self._one = generators, self.ring.constant(1)
        self._tables: dict[str, list[tuple[str | None, Table]]] = {}

    def states(self, variable: str) -> int:
        if variable not in self.setting.states:
            raise OutOfReach(f"the states of {variable} are not fixed")
        return self.setting.states[variable]

    def _rows(self, variables: Iterable[str]) -> list[Row]:
        return list(product(*(range(self.states(variable)) for variable in variables)))

    def _shapes_of(self, name: str) -> Iterator[tuple[Function, int]]:
        """Each table of a distribution, with how many of its first variables it sums to 1 over."""
        model = self.setting.model
        match model if name == "p" else None:
            case Directed(graph):
                yield from ((Function(name, graph.families[node]), 1) for node in graph.nodes)
            case Factored(_, factors):
                yield from ((factor, 0) for factor in factors)
            case Tabulated():
                pass
            case _ if variables := self.setting.distributions.get(name, model.variables):
                yield Function(name, variables), len(variables)

    @staticmethod
    def _name(function: Function, own: int, row: Row) -> str:
        pairs = [f"{variable}={state}" for variable, state in zip(function.variables, row, strict=True)]
        sides = ", ".join(pairs[:own]), ", ".join(pairs[own:])
        return f"{function.name}({' | '.join(filter(None, sides))})"

    def tables(self, distribution: str) -> Iterable[tuple[str | None, Table]]:
        if distribution == "p" and isinstance(self.setting.model, Tabulated):
            return [(None, self.setting.model.table)]
        if distribution not in self._tables:
            self._tables[distribution] = [self._table(*shape) for shape in self._shapes[distribution]]
        return self._tables[distribution]

    def _table(self, function: Function, own: int) -> tuple[str | None, Table]:
        entries: dict[Row, Any] = {}
        rest: dict[Row, fmpq_mpoly] = {}
        for row in self._rows(function.variables):
            entries[row] = self._parameters.get((function, row), rest.setdefault(row[own:], self._one))
            rest[row[own:]] = rest[row[own:]] - entries[row]
        return function.variables[0] if own == 1 else None, Table(function.variables, entries)

    def is_zero(self, number: Ratio | Fraction) -> bool:
        return number.top.is_zero() if isinstance(number, Ratio) else number == 0

    def _generic(self, symbol: f.Real | f.Constant | Function, row: Row) -> Ratio:
        if symbol == f.Constant("oo"):
            raise OutOfReach("oo has no expansion")
        return Ratio(self._parameters[symbol, row], self._one)

    def _ratio(self, top: Any, bottom: Any) -> Ratio:
        return Ratio(self._one * top, self._one * bottom).reduced()

    def as_ratio(self, number: Ratio | Fraction) -> Ratio:
        return (self._ratio(1, 1) * number).reduced()

    def _power(self, base: Ratio | Fraction, exponent: Ratio | Fraction) -> Ratio | Undefined:
        if isinstance(exponent, Ratio) or exponent.denominator > 1:
            raise OutOfReach("only whole powers have an expansion")
        ratio, result = self.as_ratio(base), self._ratio(1, 1)
        if exponent < 0 and self.is_zero(ratio):
            return Undefined.FINAL
        for _ in range(abs(int(exponent))):
            result *= ratio if exponent > 0 else Ratio(ratio.bottom, ratio.top)
        return result

    def _call(self, name: str, argument: Ratio | Fraction) -> Ratio | Undefined:
        if name != "log":
            raise OutOfReach(f"{name} has no expansion")
        if self.is_zero(argument):
            return Undefined.ABSORBABLE
        ratio, total = self.as_ratio(argument), self._one * 0
        for polynomial, direction in (ratio.top, 1), (ratio.bottom, -1):
            content, factors = polynomial.factor()
            primes = numbers.prime_powers(Fraction(int(content.p), int(content.q)))
            for part, multiplicity in [*factors, *primes.items()]:
                if str(part) not in self._parameters:
                    self._parameters[str(part)] = next(self._spare, self._one)
                if self._parameters[str(part)] is self._one:
                    raise OutOfReach("the expansion has too many logarithms")
                total += self._parameters[str(part)] * (multiplicity * direction)
        return Ratio(total, self._one)


def expanded(setting: Setting, formula: Formula, point: Point) -> tuple[fmpq_mpoly, fmpq_mpoly, list[str]]:
    """Numerator, denominator, and the names of their parameters."""
    expansion = Expansion(setting, [formula])
    if expansion.has_logs or isinstance(value := expansion.value(formula, point), Undefined):
        raise OutOfReach("the formula has a logarithm, or is undefined at these values")
    ratio = expansion.as_ratio(value)
    return ratio.top, ratio.bottom, expansion.names
