"""Proofs and counterexamples for implications between independences."""

from gmproofs.search.implications.prover import Implications
from gmproofs.search.implications.worlds import structure_worlds

__all__ = ["Implications", "structure_worlds"]
