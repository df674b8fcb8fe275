"""Which variables and generic objects some claims speak of."""

from typing import NamedTuple

from gmproofs.algebra import formulas as f
from gmproofs.algebra.claims import Claim, Factorizes, Independent, Relation, basic_claims


class Mentions(NamedTuple):
    variables: frozenset[str]
    functions: frozenset[f.Function]
    names: frozenset[str]  # of distributions and reals
    intervenes: bool


def mentions(*claims: Claim) -> Mentions:
    variables: set[str] = set()
    formulas: list[f.Formula] = []
    for claim in basic_claims(*claims):
        match claim:
            case Independent():
                variables.update(*claim)
            case Factorizes(graph):
                variables.update(graph.nodes)
            case Relation(left, _, right):
                formulas += left, right
    parts = list(f.subformulas(*formulas))
    names = {part.name for part in parts if isinstance(part, f.Real)}
    names.update(
        part.distribution for part in parts if isinstance(part, f.Probability | f.Entropy | f.Information)
    )
    return Mentions(
        frozenset(variables.union(f.variables_of(*formulas))),
        frozenset(part.function for part in parts if isinstance(part, f.Apply)),
        frozenset(names),
        any(isinstance(part, f.Probability) and part.do for part in parts),
    )
