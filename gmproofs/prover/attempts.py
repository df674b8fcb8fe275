"""Trying methods in turn."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from gmproofs.errors import OutOfReach
from gmproofs.kernel.proofs import Proof, Rejected

Attempt = Callable[[], Proof | None]
Goal = TypeVar("Goal")


def first_proof(attempts: Iterable[Attempt], notes: list[str]) -> Proof | None:
    for attempt in attempts:
        try:
            if proof := attempt():
                return proof
        except Rejected:
            pass
        except OutOfReach as reason:
            notes.append(str(reason))
    return None


def all_proofs(prove: Callable[[Goal], Proof | None], goals: Iterable[Goal]) -> list[Proof] | None:
    proofs = []
    for goal in goals:
        if (proof := prove(goal)) is None:
            return None
        proofs.append(proof)
    return proofs
