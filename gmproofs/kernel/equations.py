"""Putting equals for equals. With zeros, an equation may be used only where it is defined."""

from collections.abc import Sequence

from gmproofs.algebra import formulas as f
from gmproofs.algebra.claims import Independent, Relation
from gmproofs.algebra.formulas import Formula, Mul, Probability, Value, generic_values
from gmproofs.algebra.models import Setting
from gmproofs.algebra.substitution import substitute, with_parts
from gmproofs.kernel.domains import flattened, is_guaranteed, requirements
from gmproofs.kernel.proofs import Proof, require, require_setting


def equations_of(premise: Proof) -> list[Proof]:
    """An equation read both ways; an independence as its definition, a dropped condition, a product and I = 0."""
    claim, equations = premise.claim, []
    if isinstance(claim, Relation) and claim.operator == "=":
        equations = [claim, Relation(claim.right, "=", claim.left)]
    elif isinstance(claim, Independent):
        left, right, given = (tuple(sorted(part)) for part in claim)
        a, b, c = map(generic_values, (left, right, given))
        equations = [
            claim.definition,
            Relation(Probability(a, b + c), "=", Probability(a, c)),
            Relation(Probability(a + b, c), "=", Mul((Probability(a, c), Probability(b, c)))),
            Relation(f.Information(left, right, given), "=", f.ZERO),
        ]
    return [Proof(premise.setting, equation, "restatement", (premise,)) for equation in equations]


def _match(setting: Setting, pattern: Formula, formula: Formula) -> dict[Value, Value] | None:
    """How to rename the pattern's values so that it is the formula."""
    match pattern, formula:
        case Probability(), Probability() if pattern.distribution == formula.distribution:
            slots = [(f.in_order({*x.event}), f.in_order({*x.given}), f.in_order({*x.do})) for x in (pattern, formula)]
            if [*map(len, slots[0])] != [*map(len, slots[1])]:
                return None
            pairs = list(zip(sum(slots[0], ()), sum(slots[1], ()), strict=True))
        case f.Apply(), f.Apply() if pattern.function == formula.function:
            pairs = list(zip(pattern.arguments, formula.arguments, strict=True))
        case _:
            return {} if pattern == formula else None
    names = {old: new for old, new in pairs if old in pattern.free and old not in setting.values}
    return names if all(names.get(old, old) == new and old.variable == new.variable for old, new in pairs) else None


def rewritten(setting: Setting, claim: Relation, equations: Sequence[Proof]) -> Relation:
    """Each outermost left side replaced by its right side, where that is defined if the claim is."""
    known = requirements(setting, claim.left, claim.right)
    rules = [proof.claim for proof in equations if isinstance(proof.claim, Relation) and proof.claim.operator == "="]

    def visit(formula: Formula, bound: frozenset[Value]) -> Formula:
        for rule in rules:
            if (names := _match(setting, rule.left, formula)) is not None:
                image = substitute(rule.right, names)
                own = requirements(setting, formula)
                # A factor 0 that excused the old formula must excuse the new one.
                simple = all(isinstance(part, Probability) and power == 1 for part, power in flattened(image))
                if all(
                    (simple and is_guaranteed(wanted, own))
                    or is_guaranteed(wanted._replace(over=wanted.over | bound), known)
                    for wanted in requirements(setting, image)
                ):
                    return image
        if isinstance(formula, f.Notation):
            image = visit(formula.definition, bound)
            return formula if image == formula.definition else image
        if isinstance(formula, f.Binder):
            bound = bound.union(formula.values)
        if isinstance(formula, f.Derivative | f.Integral) or not bound.isdisjoint(setting.values):
            return formula
        return with_parts(formula, [visit(part, bound) for part in formula.parts])

    return Relation(visit(claim.left, frozenset()), claim.operator, visit(claim.right, frozenset()))


def by_rewriting(claim: Relation, equations: Sequence[Proof], rest: Proof) -> Proof:
    require_setting(rest.setting, equations)
    require(rest.claim == rewritten(rest.setting, claim, equations), "the rewritten claim is another")
    return Proof(rest.setting, claim, "rewriting", (*equations, rest))
