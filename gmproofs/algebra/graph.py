"""A small immutable graph whose nodes are variable names."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True, eq=False)
class Graph:
    """Each edge is listed once. Equality ignores the order of nodes and edges."""

    nodes: tuple[str, ...]
    edges: tuple[tuple[str, str], ...]
    directed: bool

    @cached_property
    def parents(self) -> dict[str, tuple[str, ...]]:
        return self._grouped([(head, tail) for tail, head in self.edges])

    @cached_property
    def children(self) -> dict[str, tuple[str, ...]]:
        return self._grouped(list(self.edges))

    @cached_property
    def neighbours(self) -> dict[str, tuple[str, ...]]:
        return {node: self.parents[node] + self.children[node] for node in self.nodes}

    @cached_property
    def order(self) -> tuple[str, ...]:
        """Parents before children. Nodes on or below a directed cycle are missing."""
        unplaced = {node: len(parents) for node, parents in self.parents.items()}
        order = [node for node in self.nodes if not unplaced[node]]
        for node in order:
            for child in self.children[node]:
                unplaced[child] -= 1
                if not unplaced[child]:
                    order.append(child)
        return tuple(order)

    def _grouped(self, pairs: list[tuple[str, str]]) -> dict[str, tuple[str, ...]]:
        groups: dict[str, list[str]] = {node: [] for node in self.nodes}
        for node, other in pairs:
            groups[node].append(other)
        return {node: tuple(others) for node, others in groups.items()}

    @cached_property
    def _identity(self) -> tuple[object, ...]:
        edges = frozenset(self.edges if self.directed else map(frozenset, self.edges))
        return frozenset(self.nodes), edges

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Graph) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)
