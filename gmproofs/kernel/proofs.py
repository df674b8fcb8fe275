"""The record of a proof. Only the rules of this package make one."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gmproofs.algebra.claims import Claim
from gmproofs.algebra.models import Setting
from gmproofs.errors import OutOfReach


class Rejected(OutOfReach):
    """A rule's side condition fails, so the witness proves nothing."""


class Proof(NamedTuple):
    """`claim` holds in every world that meets `setting`.

    `evidence` is the plain data that the rule checked, from which the explanation is written.
    """

    setting: Setting
    claim: Claim
    rule: str
    premises: tuple["Proof", ...] = ()
    evidence: object = None

    def walk(self) -> Iterator["Proof"]:
        """Every proof that this one rests on, each once and premises first, and then itself."""
        seen: set[int] = set()

        def visit(proof: Proof) -> Iterator[Proof]:
            if id(proof) not in seen:
                seen.add(id(proof))
                for premise in proof.premises:
                    yield from visit(premise)
                yield proof

        return visit(self)


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


def require_setting(setting: Setting, premises: Iterable[Proof]) -> None:
    for premise in premises:
        require(premise.setting is setting or premise.setting == setting, "a premise has other hypotheses")


def assumed(setting: Setting, claim: Claim) -> Proof:
    require(claim in setting.assumptions, "not an assumption")
    return Proof(setting, claim, "assumption")
