"""The result of one claim over all its instances, and of a whole run."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

from gmproofs.algebra.claims import And
from gmproofs.errors import InputError, Location
from gmproofs.outcomes import Diagnosis, Outcome, Status, folded
from gmproofs.report import explanation, scopes
from gmproofs.report.blocks import Block, Displayed, Heading, Line
from gmproofs.report.counterexamples import Counterexample
from gmproofs.report.tallies import STATUSES, Fault, Finding, Tally

AS_STATED, WRONG, BAD_INPUT, UNDECIDED, INTERNAL_ERROR, INTERRUPTED = 0, 1, 2, 3, 4, 130


class Origin(NamedTuple):
    """The `show` or `refute` line that a verdict answers. `ranges` are its theorem's `for` lines."""

    location: Location = Location("", 0, 0)
    goal: str = "show"
    text: str = ""
    theorem: str = ""
    title: str = ""
    ranges: str = ""


class Skip(NamedTuple):
    """A displayed formula that could not be read as a claim."""

    location: Location
    reason: str


class Verdict(Displayed):
    """True if proved and false if refuted. Everything but the status is worked out when first asked for."""

    def __init__(self, tally: Tally, origin: Origin, diagnose: Callable[[Outcome], Diagnosis | None] | None) -> None:
        self._tally = tally
        self.origin = origin
        self._diagnose = diagnose

    @property
    def status(self) -> Status:
        tally = self._tally
        counts = tally.counts
        if counts["refuted"]:
            return "refuted"
        return "unknown" if counts["unknown"] or tally.cut_short or not counts["proved"] else "proved"

    def __bool__(self) -> bool:
        if self.status == "unknown":
            raise TypeError(f"the claim is neither proved nor refuted: {'; '.join(self.notes)}")
        return self.status == "proved"

    def __repr__(self) -> str:
        return f"<Verdict {self.status}: {self.scope}>"

    @property
    def file(self) -> str:
        return self.origin.location.file

    @property
    def line(self) -> int:
        return self.origin.location.line

    @property
    def theorem(self) -> str:
        return self.origin.theorem

    @property
    def goal(self) -> str:
        return self.origin.goal

    @property
    def seconds(self) -> float:
        return self._tally.seconds

    @property
    def instances(self) -> dict[Status, int]:
        return dict(self._tally.counts)

    @property
    def cross_checked(self) -> int:
        """How many instances the second engine confirmed."""
        return self._tally.cross_checked

    @property
    def wrong(self) -> bool:
        """Some instance came out the other way."""
        return self._tally.counts["refuted" if self.goal == "show" else "proved"] > 0

    @property
    def ok(self) -> bool:
        """Every instance came out as stated."""
        tally = self._tally
        return not (self.wrong or tally.counts["unknown"] or tally.cut_short) and tally.total > 0

    @property
    def steps(self) -> list[Status]:
        return self._parts()[:-1]

    @property
    def ends(self) -> Status:
        """The verdict on a chain's first formula against its last."""
        return self._parts()[-1]

    def _parts(self) -> list[Status]:
        parts = self._tally.parts or (self.status, self.status)
        return [folded((part, "unknown")) for part in parts] if self._tally.cut_short else list(parts)

    def finding(self, status: Status) -> Finding | None:
        """The instance that stands for all those of this status."""
        return next(iter(self._tally.ranked(status)), None)

    @property
    def instance(self) -> Mapping[str, str]:
        """The `for` variables of the instance that the counterexample, notes or proof belong to."""
        finding = self.finding(self.status)
        return finding.instance if finding else {}

    @cached_property
    def scope(self) -> str:
        finding = next(filter(None, map(self.finding, (self.status, *STATUSES))), None)
        ranges = self.origin.ranges
        if not finding:
            return ranges or "nothing was checked"
        setting = finding.outcome.setting
        try:
            scope = scopes.scope(setting, finding.outcome.claim, general=bool(ranges))
        except RecursionError:
            scope = f"{scopes.scope(setting, And(()), general=bool(ranges))}, wherever defined"
        return f"{ranges}; {scope}" if ranges else scope

    @cached_property
    def method(self) -> str:
        if self.status != "proved":
            return "counterexample" if self.status == "refuted" else "none"
        outcomes = [finding.outcome for finding in self._tally.ranked("proved")]
        return _listed(method for outcome in outcomes for method in methods(outcome))

    @cached_property
    def notes(self) -> list[str]:
        """What was tried on an instance or step that stayed unknown, and why a sweep did not finish."""
        notes: list[str] = []
        if finding := self.finding("unknown") or self.finding("refuted"):
            outcome = finding.outcome
            labels = [f"step {number + 1}: " if outcome.ends else "" for number in range(len(outcome.steps))]
            for label, part in zip(["", *labels, "ends: "], (outcome, *outcome.parts), strict=False):
                notes += (label + note for note in part.notes if part.status == "unknown")
        return notes + [self._tally.cut_short] * bool(self._tally.cut_short)

    @cached_property
    def counterexample(self) -> Counterexample | None:
        """For the first refuted step."""
        finding = self.finding("refuted")
        parts = refuted_parts(finding.outcome) if finding else {}
        return next((Counterexample(part.refutation) for part in parts.values() if part.refutation), None)

    @cached_property
    def diagnoses(self) -> dict[int, Diagnosis]:
        """What went wrong, by the index of the refuted step. The chain's ends come last."""
        finding = self.finding("refuted")
        if not finding:
            return {}
        known = self._tally.diagnoses
        for index, part in refuted_parts(finding.outcome).items():
            if index not in known and self._diagnose:
                known[index] = self._diagnose(part)
        return {index: diagnosis for index, diagnosis in known.items() if diagnosis}

    def blocks(self, explain: bool) -> Iterator[Block]:
        from gmproofs.report.accounts import account

        return account(self, explain)

    def as_json(self) -> dict[str, Any]:
        from gmproofs.report.json_output import verdict_json

        return verdict_json(self)


class Conjunction(Verdict):
    """Several claims taken together. The counterexample or notes are those of the first that has any."""

    def __init__(self, parts: Sequence[Verdict], cut_short: str) -> None:
        status = folded(part.status for part in parts)
        first = next((part for part in parts if part.status == status), Verdict(Tally(), Origin(), None))
        tally = replace(
            first._tally,
            counts={kind: sum(part.instances[kind] for part in parts) for kind in STATUSES},
            seconds=sum(part.seconds for part in parts),
            cross_checked=sum(part.cross_checked for part in parts),
            cut_short=first._tally.cut_short or cut_short,
        )
        super().__init__(tally, first.origin, first._diagnose)
        self.parts = parts
        if self.status == "proved":
            self.scope = " / ".join(dict.fromkeys(part.scope for part in parts))
            self.method = _listed(name for part in parts for name in part.method.split(", "))

    def blocks(self, explain: bool) -> Iterator[Block]:
        return (block for part in self.parts for block in part.blocks(explain))


Entry = Verdict | InputError | Skip | Fault


@dataclass(repr=False)
class Report(Displayed):
    """Everything that came of a run, in file order."""

    entries: list[Entry] = field(default_factory=list)
    interrupted: bool = False

    @property
    def verdicts(self) -> list[Verdict]:
        return [entry for entry in self.entries if isinstance(entry, Verdict)]

    @property
    def errors(self) -> list[InputError]:
        return [entry for entry in self.entries if isinstance(entry, InputError)]

    @property
    def skipped(self) -> list[Skip]:
        return [entry for entry in self.entries if isinstance(entry, Skip)]

    @property
    def faults(self) -> list[Fault]:
        return [entry for entry in self.entries if isinstance(entry, Fault)]

    @property
    def exit_status(self) -> int:
        verdicts = self.verdicts
        applies = {
            INTERNAL_ERROR: bool(self.faults),
            INTERRUPTED: self.interrupted,
            BAD_INPUT: bool(self.errors),
            WRONG: any(verdict.wrong for verdict in verdicts),
            UNDECIDED: bool(self.skipped) or not verdicts or not all(verdict.ok for verdict in verdicts),
        }
        return next((status for status, applying in applies.items() if applying), AS_STATED)

    @property
    def ok(self) -> bool:
        return self.exit_status == AS_STATED

    def __bool__(self) -> bool:
        return self.ok

    @property
    def verdict(self) -> Verdict:
        """The `show` lines as one claim or, if there are none, the `refute` lines."""
        verdicts = self.verdicts
        parts = [verdict for verdict in verdicts if verdict.goal == "show"] or verdicts
        complete = len(verdicts) == len(self.entries) and not self.interrupted
        if len(parts) == 1 and complete:
            return parts[0]
        return Conjunction(parts, "" if complete else "not all of the input was checked")

    @property
    def summary(self) -> str:
        verdicts = self.verdicts
        ok, wrong = sum(verdict.ok for verdict in verdicts), sum(verdict.wrong for verdict in verdicts)
        shares = {"as stated": ok, "wrong": wrong, "unknown": len(verdicts) - ok - wrong}
        listed = ", ".join(f"{count:,} {word}" for word, count in shares.items() if count)
        others = {
            "cross-checked instance": sum(verdict.cross_checked for verdict in verdicts),
            "skipped formula": len(self.skipped),
            "input error": len(self.errors),
            "INTERNAL ERROR": len(self.faults),
        }
        parts = [
            f"{counted(len(verdicts), 'claim')}: {listed}" if verdicts else "no claim was checked",
            *(counted(count, noun) for noun, count in others.items() if count),
        ]
        return "; ".join(parts + ["interrupted"] * self.interrupted)

    def __repr__(self) -> str:
        return f"<Report {self.summary}>"

    def blocks(self, explain: bool) -> Iterator[Block]:
        from gmproofs.report.accounts import entry_account

        for file, entries in groupby(self.entries, _file):
            yield Heading(file)
            yield from (block for entry in entries for block in entry_account(entry, explain))
        yield Line(self.summary)

    def as_json(self) -> dict[str, Any]:
        from gmproofs.report.json_output import report_json

        return report_json(self)

    def html(self) -> str:
        """One self-contained page."""
        from gmproofs.report.page import page

        return page(self)


def _file(entry: Entry) -> str:
    return entry.file if isinstance(entry, Verdict) else entry.location.file if entry.location else ""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _listed(names: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(names))


def methods(outcome: Outcome) -> tuple[str, ...]:
    return tuple(explanation.method(part.proof) for part in outcome.parts or (outcome,) if part.proof)


def refuted_parts(outcome: Outcome) -> dict[int, Outcome]:
    """The refuted steps by index or, when every step stands, the chain's refuted ends."""
    parts = dict(enumerate(outcome.steps or (outcome,)))
    refuted = {index: part for index, part in parts.items() if part.status == "refuted"}
    if not refuted and outcome.ends and outcome.ends.status == "refuted":
        return {len(parts): outcome.ends}
    return refuted
