"""Closed forms for the integrals and series in a formula. This side of the work never imports sympy."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from gmproofs.algebra.formulas import (
    Constant,
    Derivative,
    Formula,
    Integral,
    Number,
    Sum,
    subformulas,
)
from gmproofs.algebra.models import Setting
from gmproofs.algebra.substitution import substitute, with_parts
from gmproofs.errors import OutOfReach
from gmproofs.symbolic.hypotheses import Hypotheses, hypotheses_of
from gmproofs.symbolic.isolation import isolated


def closed_form(setting: Setting, formula: Formula) -> Formula:
    """The formula without integrals, equal to it for all reals that the setting allows. May be `OutOfReach`."""
    return _closed(formula, hypotheses_of(setting, formula), {})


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
    # Probabilities outside the integral would only keep it from being found in the cache.
    answer = _evaluated(integral, hypotheses._replace(positive=hypotheses.positive.intersection(subformulas(integral))))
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
