"""Where a formula is defined, and its sign there, read off its shape. These hold with zeros too."""

from collections.abc import Iterable, Iterator, Sequence
from math import inf
from typing import Literal, NamedTuple

from gmproofs.algebra import formulas as f
from gmproofs.algebra.atoms import ANY, NONNEGATIVE, POSITIVE
from gmproofs.algebra.formulas import Formula, Sign, Value
from gmproofs.algebra.models import Setting
from gmproofs.errors import OutOfReach
from gmproofs.kernel.derivatives import derivative

Risk = Literal["condition", "divisor", "log", "root", "power"]
STRENGTH = {Sign.ANY: ANY, Sign.NONNEGATIVE: NONNEGATIVE, Sign.POSITIVE: POSITIVE}


class Requirement(NamedTuple):
    """A part that must be in range for a formula to be defined."""

    formula: Formula
    kind: Risk
    excusable: bool  # a factor 0 may stand beside it
    bound: bool  # it involves a value that a sum binds


def sign_where_defined(setting: Setting, formula: Formula) -> int:
    def sign(part: Formula) -> int:
        return sign_where_defined(setting, part)

    match formula:
        case f.Number(number):
            return POSITIVE if number > 0 else NONNEGATIVE if number == 0 else ANY
        case f.Probability(event, given, do, distribution):
            values = {*event, *given}
            distinct = len({value.variable for value in values}) == len(values)
            positive = not event or (setting.positive and distribution == "p" and distinct and not do)
            return POSITIVE if positive else NONNEGATIVE
        case f.Apply(function):
            return STRENGTH[function.sign]
        case f.Real(name):
            return STRENGTH[setting.reals.get(name, Sign.ANY)]
        case f.Card() | f.Constant() | f.Call("exp" | "factorial"):
            return POSITIVE
        case f.Call("sqrt", argument):
            return max(sign(argument), NONNEGATIVE)
        case f.Delta() | f.StateOf() | f.Call("delta") | f.Entropy() | f.Information():
            return NONNEGATIVE
        case f.Add((f.ONE, f.Mul((f.MINUS_ONE, f.Delta())))):
            return NONNEGATIVE
        case f.Add(terms):
            signs = list(map(sign, terms))
            return ANY if ANY in signs else max(signs, default=NONNEGATIVE)
        case f.Mul() | f.Div() | f.Sum() | f.Product() | f.Expectation():
            return min(map(sign, formula.parts), default=POSITIVE)
        case f.Power(base, exponent):
            return max(sign(base), int(isinstance(exponent, f.Number) and exponent.value % 2 == 0))
    return ANY


def requirements(setting: Setting, *formulas: Formula) -> list[Requirement]:
    """Those that are always met are left out, so a formula with none is defined everywhere."""
    found: list[Requirement] = []
    seen: dict[
        tuple[int, bool, bool, frozenset[Value]], Formula
    ] = {}  # holding a formula keeps its id unique
    waiting = [(formula, False, False, frozenset[Value]()) for formula in reversed(formulas)]
    while waiting:
        formula, beside_zero, in_log, bound = waiting.pop()
        if (key := (id(formula), beside_zero, in_log, bound)) in seen:
            continue
        seen[key] = formula
        for part, kind in _operands_at_risk(formula):
            # A positive argument may still be undefined, and then so is its logarithm.
            in_range = sign_where_defined(setting, part) >= (NONNEGATIVE if kind == "root" else POSITIVE)
            if not in_range or (kind == "log" and beside_zero and requirements(setting, part)):
                excusable = in_log or (beside_zero and kind in ("condition", "log"))
                found.append(Requirement(part, kind, excusable, not bound.isdisjoint(part.free)))
        parts = formula.parts
        match formula:
            case f.Notation():
                parts = () if isinstance(formula, f.Entropy | f.Information) else (formula.definition,)
            case f.Derivative():
                parts = (derivative(formula),)
            case f.Binder(values):
                bound = bound.union(values)
            case f.Call("log"):
                in_log |= beside_zero
        if isinstance(formula, f.Mul | f.Product):
            beside_zero |= sum(not isinstance(part, f.Number) or not part.value for part in parts) > 1
            beside_zero |= isinstance(formula, f.Product)
            parts = tuple(_unprotected(parts)) if isinstance(formula, f.Mul) else parts
        waiting += [(part, beside_zero, in_log, bound) for part in reversed(parts)]
    return found


def require_slow_growth(setting: Setting, *formulas: Formula) -> None:
    """Beside a factor 0, a logarithm must not outgrow it: p log(exp(1 / p)) is 1 for positive p, but 0 at 0."""

    def exponents(*outer: Formula) -> Iterator[Formula]:
        for part in f.subformulas(*outer):
            match part:
                case f.Call("exp", exponent) | f.Power(_, exponent) if not isinstance(exponent, f.Number):
                    yield exponent

    def may_explode(exponent: Formula) -> bool:
        towering = requirements(setting, *exponents(exponent))
        return bool(towering) or any(
            risk.kind in ("divisor", "power") for risk in requirements(setting, exponent)
        )

    if any(map(may_explode, exponents(*formulas))):
        logs = (
            risk.formula for risk in requirements(setting, *formulas) if risk.excusable and risk.kind == "log"
        )
        if any(map(may_explode, exponents(*logs))):
            raise OutOfReach("an exponent inside a logarithm may grow without bound")


def _unprotected(factors: Sequence[Formula]) -> list[Formula]:
    """Leave out what is defined unless another factor is 0, as in p(a) p(b | a) log p(b)."""
    holders: dict[Value, list[Formula]] = {}
    risky = []
    for factor in sorted(factors, key=lambda x: len(x.given) if isinstance(x, f.Probability) else inf):
        needed = [factor]
        match factor:
            case f.Probability(_, given, do, distribution):
                needed = [f.Probability(given, (), do, distribution)] if given else []
            case f.Call("log", argument):
                needed = [part for part, _ in flattened(argument)]
        if not all(
            isinstance(part, f.Probability)
            and any(covers(h, part) for v in part.event[:1] for h in holders.get(v, ()))
            for part in needed
        ):
            risky.append(factor)
        elif isinstance(factor, f.Probability):
            for value in factor.event + factor.given:
                holders.setdefault(value, []).append(factor)
    return risky


def covers(larger: Formula, smaller: Formula) -> bool:
    """Wherever `larger` is defined and not 0, neither is `smaller`."""
    if isinstance(larger, f.Probability) and isinstance(smaller, f.Probability):
        alike = (larger.distribution, larger.do) == (smaller.distribution, smaller.do)
        return alike and {*smaller.event, *smaller.given} <= {*larger.event, *larger.given}
    return larger == smaller


def is_guaranteed(wanted: Requirement, known: Iterable[Requirement]) -> bool:
    """`wanted` is met wherever a formula with the `known` requirements is defined."""
    firm = [other for other in known if not other.excusable and not other.bound]
    nonzero = [
        part for other in firm if other.kind not in ("root", "power") for part, _ in flattened(other.formula)
    ]
    if wanted.bound:
        return False
    if wanted.kind in ("condition", "divisor") or isinstance(wanted.formula, f.Probability):
        return all(any(covers(other, part) for other in nonzero) for part, _ in flattened(wanted.formula))
    return any(
        other.formula == wanted.formula and other.kind in ("log", wanted.kind)
        for other in firm
        if other.kind != "power"
    )


def flattened(formula: Formula, power: int = 1) -> Iterator[tuple[Formula, int]]:
    """The factors of a product or quotient, each with 1, or with -1 if it is anywhere in a divisor."""
    match formula:
        case f.Mul(factors):
            for factor in factors:
                yield from flattened(factor, power)
        case f.Div(top, bottom):
            yield from flattened(top, power)
            yield from flattened(bottom, -1)
        case _:
            yield formula, power


def _operands_at_risk(formula: Formula) -> Iterator[tuple[Formula, Risk]]:
    match formula:
        case f.Probability(_, given, do, distribution) if given:
            yield f.Probability(given, (), do, distribution), "condition"
        case f.Div(_, divisor):
            yield divisor, "divisor"
        case f.Call("log", argument):
            yield argument, "log"
        case f.Call("sqrt" | "factorial", argument):
            yield argument, "root"
        case f.Power(base, f.Number(exponent)):
            if exponent < 0:
                yield base, "divisor"
            if exponent.denominator > 1:
                yield base, "root"
        case f.Power(base):
            yield base, "power"
