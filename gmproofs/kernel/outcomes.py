"""What came of one instance of one claim."""

from dataclasses import dataclass
from typing import Literal

from gmproofs.algebra.claims import Chain, Claim
from gmproofs.algebra.formulas import Formula
from gmproofs.algebra.models import Setting
from gmproofs.kernel.proofs import Proof
from gmproofs.kernel.refutation import Refutation

Status = Literal["proved", "refuted", "unknown"]


@dataclass(frozen=True)
class Diagnosis:
    """Why a claim is false. `changed` has what differs between its sides, and `repair` is proved."""

    slips: tuple[str, ...] = ()
    changed: tuple[Formula, Formula] | None = None
    path: tuple[str, ...] = ()
    repair: Claim | None = None


@dataclass(slots=True)
class Outcome:
    """The status is read off the kernel's own records, so nothing else can set it.

    For a chain, `steps` has one outcome for each step and `ends` compares the first formula with the last.
    A step's `reason` is the outcome of its `by` claim. `notes` say what was tried and what did hold.
    """

    setting: Setting
    claim: Claim | Chain
    proof: Proof | None = None
    refutation: Refutation | None = None
    steps: tuple["Outcome", ...] = ()
    ends: "Outcome | None" = None
    reason: "Outcome | None" = None
    notes: tuple[str, ...] = ()
    cross_checks: int = 0

    @property
    def parts(self) -> tuple["Outcome", ...]:
        return (*self.steps, self.ends) if self.ends else self.steps

    @property
    def status(self) -> Status:
        if not self.steps:
            return "proved" if self.proof else "refuted" if self.refutation else "unknown"
        statuses = {part.status for part in self.parts}
        return "refuted" if "refuted" in statuses else "unknown" if "unknown" in statuses else "proved"
