"""Rebuilding formulas, and substitution that never captures."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from gmproofs.algebra.formulas import (
    Add,
    Apply,
    Binder,
    Call,
    Delta,
    Derivative,
    Div,
    Formula,
    Integral,
    Mul,
    Power,
    Probability,
    Real,
    StateOf,
    Value,
    Values,
    subformulas,
)


def with_parts(formula: Formula, parts: Sequence[Formula]) -> Formula:
    """The same kind of formula around other parts."""
    match formula:
        case Add() | Mul():
            return type(formula)(tuple(parts))
        case Div() | Power():
            return type(formula)(*parts)
        case Call(name):
            return Call(name, *parts)
        case Binder(values):
            return type(formula)(values, *parts)
        case Derivative(real):
            return Derivative(real, *parts)
        case Integral():
            return replace(formula, body=parts[0], lower=parts[1], upper=parts[2])
    return formula


def fresh_value(variable: str, taken: Collection[Value]) -> Value:
    """The value of `variable` with the fewest primes that is not taken."""
    tag = ""
    while Value(variable, tag) in taken:
        tag += "'"
    return Value(variable, tag)


def fresh_values(values: Iterable[Value], taken: Iterable[Value]) -> dict[Value, Value]:
    """For each value a new one, all distinct."""
    used, names = set(taken), {}
    for value in values:
        names[value] = fresh_value(value.variable, used)
        used.add(names[value])
    return names


def substitute(formula: Formula, values: Mapping[Value, Value], reals: Mapping[str, Formula] | None = None) -> Formula:
    """Replace free values and reals, all at once."""
    values = {old: new for old, new in values.items() if old != new and old in formula.free}
    reals = reals or {}
    if not values and not reals:
        return formula

    def renamed(arguments: Values) -> Values:
        return tuple(values.get(value, value) for value in arguments)

    match formula:
        case Real(name):
            return reals.get(name, formula)
        case StateOf(value):
            return StateOf(*renamed((value,)))
        case Delta(left, right):
            return Delta(*renamed((left, right)))
        case Apply(function, arguments):
            return Apply(function, renamed(arguments))
        case Probability(event, given, do, distribution):
            return Probability(renamed(event), renamed(given), renamed(do), distribution)
        case Binder(bound):
            incoming = set(values.values()).union(*(new.free for new in reals.values()))
            values |= fresh_values((value for value in bound if value in incoming), {*incoming, *formula.free, *bound})
            return type(formula)(renamed(bound), *(substitute(part, values, reals) for part in formula.parts))
        case Derivative(real, body) | Integral(real, body):
            inner = {name: new for name, new in reals.items() if name != real}
            if real in _real_names(*inner.values()):
                used, old = _real_names(body, *inner.values()), real
                while real in used:
                    real += "'"
                inner[old] = Real(real)
            outer = [substitute(part, values, reals) for part in formula.parts[1:]]
            return with_parts(replace(formula, real=real), [substitute(body, values, inner), *outer])
    return with_parts(formula, [substitute(part, values, reals) for part in formula.parts])


def _real_names(*formulas: Formula) -> set[str]:
    return {part.name for part in subformulas(*formulas) if isinstance(part, Real)}
