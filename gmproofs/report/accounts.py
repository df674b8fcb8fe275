"""What there is to say about each result, whatever shows it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, pairwise

from gmproofs.algebra.claims import Chain, Fact, Independent, Step, basic_claims
from gmproofs.algebra.formulas import ZERO, Number
from gmproofs.algebra.graph import Graph
from gmproofs.errors import InputError, Location
from gmproofs.kernel.evaluator.numbers import Exact, Irrational
from gmproofs.outcomes import Diagnosis, Outcome, Status
from gmproofs.report import explanation
from gmproofs.report.blocks import (
    LONGEST_FORMULA,
    Block,
    Cell,
    Code,
    Drawing,
    Excerpt,
    Grid,
    Heading,
    Line,
    Name,
    Section,
    Steps,
    shortened,
)
from gmproofs.report.counterexamples import Counterexample, Numbers, Rows, spelled
from gmproofs.report.mentions import mentions
from gmproofs.report.notes import Note
from gmproofs.report.tallies import Finding
from gmproofs.report.verdicts import Entry, Skip, Verdict, counted, refuted_parts

SHOWN_ROWS, SHOWN_COLUMNS, SHOWN_TABLES, TITLE_LENGTH = 32, 8, 12, 80
END_RESULTS = {
    "proved": "the end result holds",
    "refuted": "the end result is false",
    "unknown": "the end result is undecided",
}


def entry_account(entry: Entry, explain: bool) -> Iterator[Block]:
    if isinstance(entry, Verdict):
        return account(entry, explain)
    if isinstance(entry, InputError):
        tone, word, message = "bad", "error", entry.message
    elif isinstance(entry, Skip):
        tone, word, message = "open", "skipped", entry.reason
    else:
        tone, word, message = "bad", "INTERNAL ERROR", f"{entry.message}; this is a bug in gmproofs, not a verdict"
    return iter([Section(tone, word, Line(message), body=[Excerpt(entry.location)] if entry.location else ())])


def account(verdict: Verdict, explain: bool) -> Iterator[Block]:
    """A line of a file that comes out as stated takes one line, unless it is to be explained."""
    tone = "good" if verdict.ok else "bad" if verdict.wrong else "open"
    body = list(_details(verdict, explain)) if explain or not verdict.ok else []
    yield Section(tone, verdict.status, _title(verdict), _remark(verdict), body)


def _title(verdict: Verdict) -> Line:
    origin = verdict.origin
    finding = verdict.finding(verdict.status)
    claim = finding.outcome.claim if finding else None
    if isinstance(claim, Chain):
        claim = claim.ends or claim.steps[0].claim
    if not origin.theorem:
        return Line(claim or "")
    written = shortened(" ".join(origin.text.split()), TITLE_LENGTH)
    typeset = None if origin.ranges or verdict.status == "unknown" else claim
    return Line(f"{origin.theorem}:{verdict.line}  {origin.goal} ", Name(written, typeset))


def _remark(verdict: Verdict) -> str:
    counts = {status: count for status, count in verdict.instances.items() if count}
    instances = counted(sum(counts.values()), "instance")
    if len(counts) > 1:
        instances += f" ({', '.join(f'{count:,} {status}' for status, count in counts.items())})"
    if verdict.cross_checked:
        instances += f", {verdict.cross_checked:,} cross-checked"
    seconds = verdict.seconds
    time = f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.{0 if seconds >= 0.01 else 1}f} ms"
    return f"{verdict.scope}; {instances}; {time}"


def _details(verdict: Verdict, explain: bool) -> Iterator[Block]:
    stated: Status = "proved" if verdict.goal == "show" else "refuted"
    opposite: Status = "refuted" if verdict.goal == "show" else "proved"
    status = stated if verdict.ok else opposite if verdict.wrong else "unknown"
    finding = verdict.finding(status)
    if explain and verdict.origin.title:
        yield Line(verdict.origin.title, label="theorem")
    if finding:
        yield from _instance(finding)
        outcome = finding.outcome
        yield from _steps(outcome)
        if status == "refuted":
            yield from _refutations(outcome, verdict, explain)
        elif verdict.wrong:
            yield Line("This was to be refuted, but it is proved.")
        if not verdict.ok and status != "refuted" and verdict.line:
            yield Excerpt(verdict.origin.location)
        if status == "proved" and explain:
            yield from _proofs(outcome)
    yield from (Line(note, label="note") for note in verdict.notes)


def _instance(finding: Finding) -> Iterator[Block]:
    if finding.instance:
        yield Line("; ".join(f"{name} = {value}" for name, value in finding.instance.items()), label="instance")


def _steps(outcome: Outcome) -> Iterator[Block]:
    if not isinstance(outcome.claim, Chain) or not outcome.ends:
        return
    rows = [
        (f"step {number}", result.status, _step(step))
        for number, (step, result) in enumerate(zip(outcome.claim.steps, outcome.steps, strict=True), 1)
    ]
    ends = Line(f"{END_RESULTS[outcome.ends.status]}: ", outcome.claim.ends or "")
    yield Steps([*rows, ("ends", outcome.ends.status, ends)])


def _step(step: Step, label: str = "") -> Line:
    return Line(step.claim, *(["  by ", step.reason] if step.reason else []), label=label)


def _labelled_parts(outcome: Outcome) -> list[tuple[str, Step]]:
    """A heading and the claim for each of `outcome.parts`, or for the outcome itself."""
    claim = outcome.claim
    if not isinstance(claim, Chain):
        return [("", Step(claim))]
    if not claim.ends:
        return [("", step) for step in claim.steps]
    steps = [(f"Step {number}", step) for number, step in enumerate(claim.steps, 1)]
    return [*steps, ("The first formula against the last", Step(claim.ends))]


def _proofs(outcome: Outcome) -> Iterator[Block]:
    for (heading, step), part in zip(_labelled_parts(outcome), outcome.parts or (outcome,), strict=True):
        yield Heading(heading) if heading else _step(step, "claim")
        try:
            notes = explanation.explain(part.proof) if part.proof else []
        except RecursionError:
            notes = [Note("The proof is nested too deeply to write out.")]
        yield from (Line(note.text, " ", note.math) if note.math else Line(note.text) for note in notes)


def _refutations(outcome: Outcome, verdict: Verdict, explain: bool) -> Iterator[Block]:
    labelled = _labelled_parts(outcome)
    for index, part in refuted_parts(outcome).items():
        heading, step = labelled[index]
        if heading:
            yield Heading(f"{heading} is refuted")
        yield from _refuted_step(step, part, step.location or verdict.origin.location, verdict.diagnoses.get(index))
        if part.refutation:
            yield from counterexample_account(Counterexample(part.refutation), explain)


def _refuted_step(step: Step, outcome: Outcome, place: Location, diagnosis: Diagnosis | None) -> Iterator[Block]:
    if place.line:
        yield Excerpt(place)
    yield _step(step, "read as")
    if step.reason and outcome.reason and outcome.reason.status == "refuted":
        yield Line(step.reason, label="false reason")
    diagnosis = diagnosis or Diagnosis()
    if diagnosis.changed:
        yield Line(diagnosis.changed[0], " became ", diagnosis.changed[1], label="changed")
    yield from (Line(slip, label="slip") for slip in diagnosis.slips)
    model = outcome.setting.model
    if model.graph:
        if diagnosis.path:
            yield Line(Name(shortened(_path(model.graph, diagnosis.path), LONGEST_FORMULA)), label="open path")
        claim = outcome.refutation.claim if outcome.refutation else step.claim
        given = claim.given if isinstance(claim, Independent) else frozenset()
        yield Drawing(model.graph, diagnosis.path, mentions(claim).variables, given, model.hidden)
    if diagnosis.repair:
        yield Line(diagnosis.repair, label="proved repair")


def _path(graph: Graph, path: Sequence[str]) -> str:
    arrows = (
        " -- " if not graph.directed else " -> " if tail in graph.parents[head] else " <- "
        for tail, head in pairwise(path)
    )
    return path[0] + "".join(arrow + node for arrow, node in zip(arrows, path[1:], strict=True))


def counterexample_account(example: Counterexample, explain: bool) -> Iterator[Block]:
    if all(isinstance(claim, Fact) for claim in basic_claims(example.claim)):
        yield Line("This is false by evaluation, whatever the distribution.")
        return
    yield Line(_state_counts(example.states | example.hidden) or "numbers alone", label="counterexample")
    yield from _numbers(example)
    if failure := example.failure:
        if example.at:
            yield Line(_point(example.at), label="at")
        yield Line(failure.claim.left, *_equals(failure.left), label="left side")
        yield Line(failure.claim.right, *_equals(failure.right), label="right side")
    if explain and example.theorem:
        yield Line("To check these numbers again, paste this into a theorem file:")
        yield Code(example.theorem)


def _point(at: Mapping[str, int]) -> str:
    listed = [f"{name} = {state}" for name, state in at.items() if state or len(at) <= SHOWN_COLUMNS]
    if len(listed) < len(at):
        listed.append("all other values 0" if listed else "all values 0")
    return shortened(", ".join(listed), 4 * TITLE_LENGTH)


def _equals(number: Exact) -> tuple[Cell, ...]:
    return (" is about ", str(number)) if isinstance(number, Irrational) else (" is ", Number(number))


def _state_counts(states: Mapping[str, int]) -> str:
    groups: dict[int, list[str]] = {}
    for variable, count in sorted(states.items(), key=lambda item: -item[1]):
        groups.setdefault(count, []).append(variable)
    return "; ".join(
        f"{', '.join(names) if len(names) <= SHOWN_COLUMNS else counted(len(names), 'variable')} "
        f"with {counted(count, 'state')}"
        for count, names in groups.items()
    )


def _numbers(example: Counterexample) -> Iterator[Block]:
    """The joint table, cut down to the claim's variables if it is large, and the other objects used."""
    used = mentions(example.claim, *example.setting.assumptions)
    several = [variable for variable, count in example.states.items() if count > 1]
    rows = example.marginal(several) if len(several) <= SHOWN_COLUMNS else None
    if rows is None or len(rows) > SHOWN_ROWS:
        several = [variable for variable in several if variable in used.variables]
        rows = example.marginal(several)
    if several and rows and ("p" in used.names or not (used.names or used.functions)):
        yield from _grid(several, "p", rows)

    def is_used(table: Numbers) -> bool:
        if table.kind == "conditional":
            return (used.intervenes or rows is None) and table.variables[0] in example.evaluator.varying
        called = any((table.symbol, table.variables) == function[:2] for function in used.functions)
        return called or table.symbol.partition("#")[0] in used.names

    tables = list(filter(is_used, example.tables.values()))
    for table in tables[:SHOWN_TABLES]:
        if table.variables:
            yield from _grid(table.variables, table.name, table.rows)
        else:
            yield Line(Name(table.symbol), " = ", Number(table.rows.get((), ZERO.value)))
    if len(tables) > SHOWN_TABLES:
        yield Line(f"... and {counted(len(tables) - SHOWN_TABLES, 'more table')}; --json has them all")


def _grid(variables: Sequence[str], name: str, rows: Rows) -> Iterator[Block]:
    if not rows:
        yield Line(f"{name} is 0 everywhere")
        return
    shown = [[*map(str, row), spelled(number)] for row, number in islice(rows.items(), SHOWN_ROWS)]
    yield Grid([*map(Name, variables), Name(name)], shown)
    if len(rows) > SHOWN_ROWS:
        yield Line(f"... and {counted(len(rows) - SHOWN_ROWS, 'more row')}; --json has them all")
