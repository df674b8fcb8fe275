"""Rules that prove a relation from the model alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import prod
from typing import NamedTuple

from gmproofs.algebra import formulas as f
from gmproofs.algebra.atoms import Event, Polynomial
from gmproofs.algebra.claims import Claim, Relation, has_do, sides, variables_in
from gmproofs.algebra.formulas import Formula, Value
from gmproofs.algebra.models import Setting, Tabulated, Unconstrained
from gmproofs.algebra.worlds import World
from gmproofs.errors import OutOfReach
from gmproofs.kernel.domains import requirements
from gmproofs.kernel.evaluation import Evaluator
from gmproofs.kernel.expansion import Expansion
from gmproofs.kernel.normal_form import NormalForm
from gmproofs.kernel.numbers import Undefined
from gmproofs.kernel.polynomials import ZeroDivisor, add, scale
from gmproofs.kernel.proofs import Proof, require, require_setting
from gmproofs.kernel.refutation import holds

_MOST_CASES = 4096


class Rewriting(NamedTuple):
    events: list[Event]
    left: Polynomial
    right: Polynomial


def by_normal_form(setting: Setting, claim: Relation, unroll: bool = False) -> Proof | None:
    """The sides have one normal form or, for `<=` and `>=`, differ by one that is plainly not negative."""
    forms = NormalForm(setting, unroll)
    try:
        left, right = forms.read(claim.left, claim.right)
    except ZeroDivisor:
        return Proof(setting, claim, "undefined")
    gap = scale(add([left, scale(right, -1)]), -1 if "<" in claim.operator else 1)
    if "=" in claim.operator and (forms.is_zero(gap) or (claim.operator != "=" and forms.sign(forms.settled(gap)))):
        return Proof(setting, claim, "normal form", evidence=Rewriting(forms.events, left, right))
    return None


def without_model(setting: Setting) -> Setting:
    return replace(setting, model=Unconstrained(setting.model.variables), assumptions=())


def state_cases(setting: Setting, claim: Relation) -> list[Relation]:
    """The claim at each combination of states of its free values, where those are fixed."""
    values = [value for value in f.in_order(claim.left.free | claim.right.free) if value.variable in setting.states]
    require(prod(setting.states[value.variable] for value in values) <= _MOST_CASES, "there are too many states")
    choices = [[(v, Value(v.variable, state)) for state in range(setting.states[v.variable])] for v in values]
    return [claim.renamed(dict(choice)) for choice in product(*choices)]


def by_states(setting: Setting, claim: Relation, cases: Sequence[Proof]) -> Proof:
    require_setting(setting, cases)
    require([case.claim for case in cases] == state_cases(setting, claim), "a case is missing")
    return cases[0] if cases[0].claim == claim else Proof(setting, claim, "states", tuple(cases))


def by_generality(setting: Setting, general: Proof) -> Proof:
    """A proof that leaves some fixed numbers of states free, or that holds for every p, covers this setting."""
    fewer = general.setting.states
    require(fewer.items() <= setting.states.items(), "a state count differs")
    if general.setting.model == setting.model:
        require_setting(replace(setting, states=fewer), [general])
    else:
        require_setting(replace(without_model(setting), states=fewer), [general])
        require(not has_do(general.claim), "do(...) belongs to the declared DAG")
    return Proof(setting, general.claim, "generality", (general,))


def expanded_gaps(setting: Setting, claim: Relation) -> Iterator[bool | None]:
    """At each point, whether the sides are one rational function; None where they are undefined."""
    expansion = Expansion(setting, [claim.gap])
    for point in expansion.points(claim.gap.free):
        gap = expansion.value(claim.gap, point)
        yield None if isinstance(gap, Undefined) else expansion.is_zero(gap)


def by_expansion(setting: Setting, claim: Relation) -> Proof | None:
    """Sound for the reason that the normal form is. All states must be fixed."""
    require(claim.operator == "=", "only an equation is expanded")
    return Proof(setting, claim, "expansion") if all(expanded_gaps(setting, claim)) else None


def by_evaluation(setting: Setting, claim: Claim) -> Proof | None:
    """When nothing in the claim is generic, there is one world to look at."""
    tabulated = isinstance(setting.model, Tabulated)
    for part in f.subformulas(*sides(claim)):
        of_p = getattr(part, "distribution", "p") == "p"
        if isinstance(part, f.Apply | f.Real) or not of_p or not part.free.isdisjoint(setting.values):
            return None
    if variables_in(claim) and not tabulated:
        return None
    plain = setting if tabulated else Setting(Unconstrained())
    return Proof(setting, claim, "evaluation") if holds(Evaluator(plain, World()), claim) else None


def entropy_form(setting: Setting, formula: Formula) -> dict[frozenset[str], Fraction] | None:
    """Coefficients c such that the formula, wherever it is defined, is the sum of c[S] H(S) under p."""
    forms = NormalForm(without_model(setting))
    coefficients = {}
    try:
        for monomial, number in forms.read(formula)[0].items():
            variables = tuple(value.variable for atom, _ in monomial if atom.kind == "sum" for value in atom.own)
            if forms.of(f.Entropy(tuple(dict.fromkeys(variables))), {}) != {monomial: -1}:
                return None
            coefficients[frozenset(variables)] = Fraction(-number)
    except OutOfReach:
        return None
    return coefficients


def entropy_coefficients(setting: Setting, formula: Formula) -> dict[frozenset[str], Fraction] | None:
    """As `entropy_form`, for a formula that is defined everywhere."""
    return None if requirements(setting, formula) else entropy_form(setting, formula)
