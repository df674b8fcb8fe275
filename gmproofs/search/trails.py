"""Counterexamples to an independence in a graph: one bit passed along an open trail."""

from collections.abc import Collection, Container
from contextlib import suppress
from itertools import pairwise, product
from math import prod

from gmproofs.algebra.claims import Independent
from gmproofs.algebra.formulas import Sign, Value
from gmproofs.algebra.graph import Graph
from gmproofs.algebra.models import Directed, Factored, Setting
from gmproofs.algebra.worlds import Table, World
from gmproofs.errors import OutOfReach

_MOST_ENTRIES = 100_000
_Visit = tuple[str, bool]  # a node, and whether the walk came down to it from a parent


def open_walk(
    graph: Graph, left: Collection[str], right: Container[str], given: Container[str], removed: Container[str] = ()
) -> list[str] | None:
    """A shortest open walk. It passes a collider by going down to an observed node and back."""
    came_from: dict[_Visit, _Visit | None] = {
        (node, False): None for node in sorted(left) if node not in given and node not in removed
    }
    upward, downward = (graph.parents, graph.children) if graph.directed else (graph.neighbours, {})
    waiting = list(came_from)
    for visit in waiting:
        node, from_parent = visit
        observed = node in given
        if node in right and not observed:
            walk = [visit]
            while before := came_from[walk[-1]]:
                walk.append(before)
            return [node for node, _ in reversed(walk)]
        steps = [(parent, False) for parent in upward[node] if parent not in given and observed == from_parent]
        if not observed:
            steps += [(child, True) for child in downward.get(node, ())]
        for step in steps:
            if step not in came_from and (step[0], False) not in came_from and step[0] not in removed:
                came_from[step] = visit
                waiting.append(step)
    return None


def open_trail(
    graph: Graph, left: Collection[str], right: Container[str], given: Container[str]
) -> tuple[str, ...] | None:
    walk = open_walk(graph, left, right, given)
    return _without_detours(walk)[0] if walk else None


def _without_detours(walk: list[str]) -> tuple[tuple[str, ...], list[list[str]]]:
    """The trail itself, and each way down from a collider and back."""
    last = {node: place for place, node in enumerate(walk)}
    trail, detours, place = [], [], 0
    while place < len(walk):
        trail.append(walk[place])
        detours.append(walk[place : last[walk[place]]])
        place = last[walk[place]] + 1
    return tuple(trail), detours


def trail_world(setting: Setting, claim: Independent) -> World | None:
    with suppress(OutOfReach):
        return _trail_world(setting, claim)
    return None


def _trail_world(setting: Setting, claim: Independent) -> World | None:
    """All else is constant, or uniform where states are fixed, so this stays cheap on any size of graph."""
    model, (left, right, given) = setting.model, claim
    constants = setting.constants
    if not (graph := model.graph):
        ends = [min(side - given - constants, default="") for side in (left, right)]
        graph = Graph(model.variables, ((ends[0], ends[1]),) if all(ends) else (), directed=False)
    if (walk := open_walk(graph, left, right, given, constants)) is None:
        return None
    trail, detours = _without_detours(walk)
    links = list(pairwise(trail))
    for detour in detours:
        bottom = next((place for place, node in enumerate(detour) if node in given), 0)
        links += pairwise(detour[: bottom + 1])
    states = {node: setting.states.get(node, 2) for link in (trail, *links) for node in link}
    focus = {Value(trail[0]): 0}

    def parity(variables: tuple[str, ...], noisy: bool) -> Table:
        """The first variable is the sum of the others modulo 2, always or mostly."""
        own, *others = (states[variable] for variable in variables)
        if prod(others) * (own if noisy else 1) > _MOST_ENTRIES:
            raise OutOfReach("there are too many states for a table")
        rows = list(product(*map(range, others)))
        entries = {(state, *row): 1 for row in rows for state in range(own * noisy)}
        entries |= {(sum(row) % 2, *row): 1 + 2 * noisy for row in rows}
        return Table(variables, entries, own + 2 if noisy else 1)

    if isinstance(model, Directed):
        sources: dict[str, tuple[str, ...]] = {}
        for link in links:
            parent, child = link if link[0] in graph.parents[link[1]] else link[::-1]
            sources[child] = (*sources.get(child, (child,)), parent)
        tables = {child: parity(family, setting.positive) for child, family in sources.items()}
        return World(states, conditionals=tables, focus=focus)
    if isinstance(model, Factored):
        potentials = {}
        for a, b in links:
            factor = next(factor for factor in model.factors_of[a] if b in factor.variables)
            potentials[factor] = parity((a, b), setting.positive or factor.sign is Sign.POSITIVE)._replace(scale=1)
        return World(states, functions=potentials, focus=focus)
    return World(states, weights={"p": tuple(parity(link, setting.positive) for link in links)}, focus=focus)
