"""Closed forms for the integrals and series in a formula. This side of the work never imports sympy."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from gmproofs.algebra.claims import And, Claim, Not, Relation
from gmproofs.algebra.formulas import (
    ZERO,
    Add,
    Constant,
    Derivative,
    Div,
    Formula,
    Integral,
    Mul,
    Number,
    Power,
    Probability,
    Real,
    Sign,
    Sum,
    is_arithmetic,
    subformulas,
)
from gmproofs.algebra.models import Setting
from gmproofs.algebra.substitution import substitute, with_parts
from gmproofs.errors import OutOfReach
from gmproofs.kernel.signs import sign_where_defined
from gmproofs.symbolic.isolation import isolated

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}
_NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!="}
_NEARBY = Fraction(1, 1000)


class Bound(NamedTuple):
    """`real operator constant`, where the operator may also be `!=`."""

    real: str
    operator: str
    constant: Formula


class Hypotheses(NamedTuple):
    """The part of a setting that an integral can use. Leaving the rest out only makes a result more general."""

    bounds: tuple[Bound, ...]
    positive: frozenset[Formula]  # among the probabilities

    def around(self, derivative: Derivative) -> "Hypotheses":
        """Inside a derivative a closed form must hold on both sides of the point, so only open bounds stay."""
        name, at = derivative.real, derivative.at
        kept = [bound for bound in self.bounds if bound.real != name]
        if isinstance(at, Number):
            kept += Bound(name, ">", Number(at.value - _NEARBY)), Bound(name, "<", Number(at.value + _NEARBY))
        for real, operator, constant in self.bounds:
            if Real(real) == at and operator in ("<", ">", "!="):
                kept.append(Bound(name, operator, constant))
        return self._replace(bounds=tuple(kept))


def closed_form(setting: Setting, formula: Formula) -> Formula:
    """The formula without integrals, equal to it for all reals that the setting allows. May be `OutOfReach`."""
    bounds = [
        Bound(name, ">" if sign is Sign.POSITIVE else ">=", ZERO)
        for name, sign in setting.reals.items()
        if sign is not Sign.ANY
    ]
    bounds += _assumed_bounds(And(setting.assumptions))
    bounds += (Bound(name, "!=", ZERO) for name in _divisors(formula))
    probabilities = (part for part in subformulas(formula) if isinstance(part, Probability))
    positive = frozenset(part for part in probabilities if sign_where_defined(setting, part) is Sign.POSITIVE)
    return _closed(formula, Hypotheses(tuple(dict.fromkeys(bounds)), positive), {})


def closed_form_at(setting: Setting, formula: Formula, reals: Mapping[str, Fraction]) -> Formula:
    """The closed form at one choice of the reals, for integrals whose convergence depends on them."""
    return closed_form(setting, substitute(formula, {}, {name: Number(at) for name, at in reals.items()}))


def _closed(formula: Formula, hypotheses: Hypotheses, done: dict[int, Formula]) -> Formula:
    if id(formula) not in done:
        if isinstance(formula, Integral):
            answer = _closed_integral(formula, hypotheses)
        else:
            if isinstance(formula, Derivative):
                body = _closed(formula.body, hypotheses.around(formula), {})
                parts = [body, _closed(formula.at, hypotheses, done)]
            else:
                parts = [_closed(part, hypotheses, done) for part in formula.parts]
            unchanged = all(new is old for new, old in zip(parts, formula.parts, strict=True))
            answer = formula if unchanged else with_parts(formula, parts)
        done[id(formula)] = answer
    return done[id(formula)]


def _closed_integral(integral: Integral, hypotheses: Hypotheses) -> Formula:
    body = integral.body
    if isinstance(body, Sum) and (integral.lower.free | integral.upper.free).isdisjoint(body.values):
        # A mixture. Its terms are finitely many, so it splits if each is finite.
        term = _closed_integral(replace(integral, body=body.body), hypotheses)
        if Constant("oo") in subformulas(term):
            raise OutOfReach("the terms of a sum under an integral are not finite")
        return Sum(body.values, term)
    answer = _evaluated(integral, hypotheses)
    if isinstance(answer, str):
        raise OutOfReach(answer)
    return answer


@lru_cache(maxsize=1024)
def _evaluated(integral: Integral, hypotheses: Hypotheses) -> Formula | str:
    """The closed form or the reason for none, so that both are cached. Running out of time is not."""
    try:
        answer: Formula = isolated("gmproofs.symbolic.integrands:evaluate", integral, hypotheses)
    except OutOfReach as refusal:
        return str(refusal)
    return answer


def _assumed_bounds(claim: Claim) -> Iterator[Bound]:
    match claim:
        case And(claims):
            for part in claims:
                yield from _assumed_bounds(part)
        case Not(Relation() as relation):
            for bound in _assumed_bounds(relation):
                yield bound._replace(operator=_NEGATED[bound.operator])
        case Relation(Real(name), operator, constant) if _is_constant(constant):
            yield Bound(name, operator, constant)
        case Relation(constant, operator, Real(name)) if _is_constant(constant):
            yield Bound(name, _MIRRORED[operator], constant)


def _is_constant(formula: Formula) -> bool:
    return all(map(is_arithmetic, subformulas(formula)))


def _divisors(formula: Formula) -> Iterator[str]:
    """Reals at whose 0 the formula is undefined in any case, so that nothing is claimed there."""
    seen: set[tuple[int, bool]] = set()
    waiting = [(formula, False)]
    while waiting:
        part, divides = waiting.pop()
        if (id(part), divides) not in seen:
            seen.add((id(part), divides))
            match part:
                case Real(name) if divides:
                    yield name
                case Div(numerator, denominator):
                    waiting += (numerator, divides), (denominator, True)
                case Power(base, Number(exponent)):
                    waiting.append((base, exponent < 0 or (divides and exponent > 0)))
                case Mul(parts) | Add(parts):
                    waiting += ((inner, divides and isinstance(part, Mul)) for inner in parts)
