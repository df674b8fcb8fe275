"""Where a formula is defined, and its sign there, read off its shape. These hold with zeros too."""

from collections.abc import Iterable, Iterator, Sequence
from math import inf
from typing import Literal, NamedTuple

from gmproofs.algebra import formulas as f
from gmproofs.algebra.atoms import ANY, NONNEGATIVE, POSITIVE
from gmproofs.algebra.formulas import Formula, Sign, Value
from gmproofs.algebra.models import Factored, Setting
from gmproofs.errors import OutOfReach
from gmproofs.kernel.derivatives import derivative

Risk = Literal["condition", "divisor", "log", "root", "power"]
STRENGTH = {Sign.ANY: ANY, Sign.NONNEGATIVE: NONNEGATIVE, Sign.POSITIVE: POSITIVE}


class Requirement(NamedTuple):
    """A part that must be in range for a formula to be defined."""

    formula: Formula
    kind: Risk
    beside: tuple[Formula, ...] | None  # the factors whose being 0 would excuse it; None if that is not plain
    over: frozenset[Value]  # the values that sums around it bind

    @property
    def excusable(self) -> bool:
        return self.beside != ()

    @property
    def bound(self) -> bool:
        return not self.over.isdisjoint(self.formula.free)

    @property
    def free(self) -> frozenset[Value]:
        return self.formula.free.union(*(factor.free for factor in self.beside or ()))


def sign_where_defined(setting: Setting, formula: Formula) -> int:
    def sign(part: Formula) -> int:
        return sign_where_defined(setting, part)

    potentials = setting.model.factors if isinstance(setting.model, Factored) else ()
    match formula:
        case f.Number(number):
            return POSITIVE if number > 0 else NONNEGATIVE if number == 0 else ANY
        case f.Probability() | f.Apply() | f.Real():
            assumed = (STRENGTH[known] for other, known in setting.assumed_signs if _speaks_for(other, formula))
            return max([_declared_sign(setting, formula), *assumed])
        case f.Card() | f.Constant() | f.Call("exp" | "factorial"):
            return POSITIVE
        case f.Call("sqrt", argument):
            return max(sign(argument), NONNEGATIVE)
        case f.Delta() | f.StateOf() | f.Call("delta") | f.Entropy() | f.Information():
            return NONNEGATIVE
        case f.Add((f.ONE, f.Mul((f.MINUS_ONE, f.Delta() | f.Probability())))):
            return NONNEGATIVE
        case f.Add(terms):
            signs = list(map(sign, terms))
            return ANY if ANY in signs else max(signs, default=NONNEGATIVE)
        case f.Expectation():
            return sign(formula.definition)
        case f.Sum(values, body) if len({value.variable for value in values}) == len(values):
            # Somewhere in the sum, a distribution over all its values is positive, and so are all the potentials.
            factors = list(body.factors if isinstance(body, f.Mul) else [body])
            match factors:
                case [f.Probability(event, given, do), *rest] if set(values) == set(event):
                    is_apart = {value.variable for value in given + do}.isdisjoint(v.variable for v in values)
                    factors = rest if is_apart else factors
                case _:
                    factors = [
                        x
                        for x in factors
                        if not (isinstance(x, f.Apply) and x.function in potentials and {*x.arguments} <= {*values})
                    ]
            return min(map(sign, factors), default=POSITIVE)
        case f.Mul() | f.Div() | f.Sum() | f.Product():
            return min(map(sign, formula.parts), default=POSITIVE)
        case f.Power(base, exponent):
            return max(sign(base), int(isinstance(exponent, f.Number) and exponent.value % 2 == 0))
    return ANY


def _declared_sign(setting: Setting, formula: f.Probability | f.Apply | f.Real) -> int:
    if isinstance(formula, f.Real):
        return STRENGTH[setting.reals.get(formula.name, Sign.ANY)]
    if isinstance(formula, f.Apply):
        is_potential = isinstance(setting.model, Factored) and formula.function in setting.model.factors
        return POSITIVE if setting.positive and is_potential else STRENGTH[formula.function.sign]
    is_positive = setting.positive and formula.distribution == "p" and _is_plain(formula)
    return POSITIVE if is_positive or not formula.event else NONNEGATIVE


def _is_plain(probability: f.Probability) -> bool:
    values = {*probability.event, *probability.given}
    return not probability.do and len({value.variable for value in values}) == len(values)


def _speaks_for(general: Formula, formula: Formula) -> bool:
    """The sign that `general` has at all its values is also the formula's."""
    if isinstance(general, f.Probability) and isinstance(formula, f.Probability):
        is_marginal = set(f.variables_of(formula)) <= set(f.variables_of(general))
        return is_marginal and general.distribution == formula.distribution and _is_plain(formula)
    if isinstance(general, f.Apply) and isinstance(formula, f.Apply):
        return general.function == formula.function
    return general == formula


def requirements(setting: Setting, *formulas: Formula) -> list[Requirement]:
    """Those that are always met are left out, so a formula with none is defined everywhere."""
    found: list[Requirement] = []
    seen: dict[tuple[int, int, bool, frozenset[Value]], object] = {}  # holding an object keeps its id unique
    waiting: list[tuple[Formula, tuple[Formula, ...] | None, bool, frozenset[Value]]]
    waiting = [(formula, (), False, frozenset()) for formula in reversed(formulas)]
    while waiting:
        formula, beside, in_log, over = entry = waiting.pop()
        if seen.setdefault((id(formula), id(beside), in_log, over), entry) is not entry:
            continue
        for part, kind in _operands_at_risk(formula):
            # A positive argument may still be undefined, and then so is its logarithm.
            in_range = sign_where_defined(setting, part) >= (NONNEGATIVE if kind == "root" else POSITIVE)
            if not in_range or (kind == "log" and beside != () and requirements(setting, part)):
                found.append(Requirement(part, kind, beside if in_log or kind in ("condition", "log") else (), over))
        parts = formula.parts
        match formula:
            case f.Notation():
                parts = () if isinstance(formula, f.Entropy | f.Information) else (formula.definition,)
            case f.Derivative():
                parts = (derivative(formula),)
            case f.Binder(values):
                over = (over & formula.free).union(values)
                beside = None if isinstance(formula, f.Product) else beside
            case f.Call("log"):
                in_log = True
        for part in reversed(_unprotected(parts) if isinstance(formula, f.Mul) else parts):
            waiting.append(
                (part, _excuses(part, parts, beside) if isinstance(formula, f.Mul) else beside, in_log, over)
            )
    return found


def _excuses(
    factor: Formula, factors: tuple[Formula, ...], outer: tuple[Formula, ...] | None
) -> tuple[Formula, ...] | None:
    if len(factors) > 4 or sum(other is factor for other in factors) > 1:
        return None
    others = tuple(x for x in factors if x is not factor and not (isinstance(x, f.Number) and x.value))
    is_absorbable = isinstance(factor, f.Probability) or (isinstance(factor, f.Call) and factor.name == "log")
    return outer if not others else others if is_absorbable and outer == () else None


def require_slow_growth(setting: Setting, *formulas: Formula) -> None:
    """Beside a factor 0, a logarithm must not outgrow it: p log(exp(1 / p)) is 1 for positive p, but 0 at 0."""

    def exponents(*outer: Formula) -> Iterator[Formula]:
        for part in f.subformulas(*outer):
            match part:
                case f.Call("exp", exponent) | f.Power(_, exponent) if not isinstance(exponent, f.Number):
                    yield exponent

    def may_explode(exponent: Formula) -> bool:
        towering = requirements(setting, *exponents(exponent))
        return bool(towering) or any(risk.kind in ("divisor", "power") for risk in requirements(setting, exponent))

    if any(map(may_explode, exponents(*formulas))):
        logs = (risk.formula for risk in requirements(setting, *formulas) if risk.excusable and risk.kind == "log")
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
            and any(covers(h, part) for v in part.event[:1] for h in reversed(holders.get(v, ())))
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
    """`wanted` is met, or excused, wherever a formula with the `known` requirements is defined."""
    ranging = wanted.over & wanted.free
    # Either it is required outright, or the same factors excuse both; and over all the same values.
    usable = [x for x in known if x.beside in ((), wanted.beside or ()) and ranging & x.free <= x.over]
    nonzero = [part for other in usable if other.kind not in ("root", "power") for part, _ in flattened(other.formula)]
    # Unless it is excused, the factors beside it are not 0. That tells nothing if they may be undefined themselves.
    nonzero += (factor for factor in wanted.beside or () if isinstance(factor, f.Probability) and not factor.given)
    if all(any(covers(other, part) for other in nonzero) for part, _ in flattened(wanted.formula)):
        is_signed = all(isinstance(part, f.Probability) for part, _ in flattened(wanted.formula))
        if is_signed or wanted.kind == "divisor":
            return True
    return any(x.formula == wanted.formula and x.kind in ("log", wanted.kind) and x.kind != "power" for x in usable)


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
