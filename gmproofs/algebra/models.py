"""What `p` may be, and everything else that a theorem declares or assumes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from gmproofs.algebra.claims import Claim, Relation
from gmproofs.algebra.formulas import Apply, Formula, Function, Probability, Real, Sign, Values
from gmproofs.algebra.graph import Graph
from gmproofs.algebra.worlds import Table


@dataclass(frozen=True)
class Unconstrained:
    """`vars`, or no model line at all."""

    variables: tuple[str, ...] = ()


@dataclass(frozen=True)
class Directed:
    """`dag`. The graph includes the hidden parents that `<->` adds."""

    graph: Graph
    hidden: frozenset[str] = frozenset()

    @cached_property
    def variables(self) -> tuple[str, ...]:
        return tuple(node for node in self.graph.nodes if node not in self.hidden)


@dataclass(frozen=True)
class Factored:
    """`factors`, or `ugm` with a `psi` for each maximal clique. No factor repeats a variable."""

    variables: tuple[str, ...]
    factors: tuple[Function, ...]

    @cached_property
    def factors_of(self) -> dict[str, list[Function]]:
        users: dict[str, list[Function]] = {variable: [] for variable in self.variables}
        for factor in self.factors:
            for variable in factor.variables:
                users[variable].append(factor)
        return users

    @cached_property
    def graph(self) -> Graph:
        """Joins the variables that share a factor."""
        pairs = ((a, b) for factor in self.factors for a in factor.variables for b in factor.variables if a < b)
        return Graph(self.variables, tuple(dict.fromkeys(pairs)), directed=False)


@dataclass(frozen=True)
class Tabulated:
    """`table`. The setting fixes the states of all its variables."""

    table: Table

    @property
    def variables(self) -> tuple[str, ...]:
        return self.table.variables


Model = Unconstrained | Directed | Factored | Tabulated


@dataclass(frozen=True)
class Setting:
    """The hypotheses of one instance of a theorem."""

    model: Model
    states: Mapping[str, int] = field(default_factory=dict)
    distributions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # other than p
    functions: tuple[Function, ...] = ()  # other than the model's factors
    reals: Mapping[str, Sign] = field(default_factory=dict)
    values: Values = ()  # from `values` lines: fixed once, so no relation ranges over them
    positive: bool = False
    assumptions: tuple[Claim, ...] = ()

    @cached_property
    def assumed_signs(self) -> list[tuple[Formula, Sign]]:
        """From assumptions such as `t > 1` or `p(x, y) > 0` that range over all their arguments."""
        found: list[tuple[Formula, Sign]] = []
        for formula, sign in (claim.signed for claim in self.assumptions if isinstance(claim, Relation)):
            match formula:
                case Probability(values, (), ()) | Apply(_, values) if sign is not Sign.ANY:
                    if len(formula.free.difference(self.values)) == len(values):
                        found.append((formula, sign))
                case Real() if sign is not Sign.ANY:
                    found.append((formula, sign))
        return found
