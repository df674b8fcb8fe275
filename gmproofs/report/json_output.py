"""Results as plain data. Exact numbers are strings such as "1/3"."""

from functools import partial
from typing import Any

from gmproofs.algebra.models import Setting
from gmproofs.algebra.printing import text
from gmproofs.errors import Location
from gmproofs.outcomes import Diagnosis
from gmproofs.report.blocks import Math, written
from gmproofs.report.counterexamples import Counterexample, Rows, spelled
from gmproofs.report.verdicts import Report, Verdict

Json = dict[str, Any]


def report_json(report: Report, explain: bool = False) -> Json:
    errors = [_place(error.location) | {"message": error.message} for error in report.errors]
    errors += [_place(fault.location) | {"message": fault.message, "internal": True} for fault in report.faults]
    return {
        "claims": [verdict_json(verdict, explain) for verdict in report.verdicts],
        "errors": errors,
        "skipped": [_place(skip.location) | {"reason": skip.reason} for skip in report.skipped],
        "ok": report.ok,
        "interrupted": report.interrupted,
    }


def _text(math: Math, setting: Setting) -> str:
    return written(partial(text, setting=setting), math)


def _place(location: Location | None) -> Json:
    file, line, column, _ = location or Location("", 0, 0)
    return {"file": file, "line": line, "column": column}


def verdict_json(verdict: Verdict, explain: bool = False) -> Json:
    example = verdict.counterexample
    entry = {
        "file": verdict.file,
        "theorem": verdict.theorem,
        "line": verdict.line,
        "goal": verdict.goal,
        "claim": verdict.origin.text,
        "verdict": verdict.status,
        "ok": verdict.ok,
        "scope": verdict.scope,
        "method": verdict.method,
        "seconds": round(verdict.seconds, 6),
        "instances": verdict.instances,
        "cross_checked": verdict.cross_checked,
        "steps": verdict.steps,
        "counterexample": counterexample_json(example) if example else None,
    }
    if finding := verdict.finding(verdict.status):
        outcome = finding.outcome
        if verdict.status != "proved" and finding.instance:
            entry["instance"] = dict(finding.instance)
        if outcome.ends:
            entry["ends"] = verdict.ends
        if verdict.goal == "show" and verdict.diagnoses:
            entry["diagnosis"] = [
                {"step": index + 1 if index < len(verdict.steps) else "ends"} | _diagnosis(found, outcome.setting)
                for index, found in verdict.diagnoses.items()
            ]
    if verdict.notes:
        entry["notes"] = verdict.notes
    if explain:
        entry["explanation"] = verdict.explain()
    return entry


def _diagnosis(diagnosis: Diagnosis, setting: Setting) -> Json:
    return {
        "slips": list(diagnosis.slips),
        "changed": [_text(formula, setting) for formula in diagnosis.changed] if diagnosis.changed else None,
        "path": list(diagnosis.path),
        "repair": _text(diagnosis.repair, setting) if diagnosis.repair else None,
    }


def counterexample_json(example: Counterexample) -> Json:
    failure, joint = example.failure, example.joint
    return {
        "states": example.states,
        "hidden": example.hidden,
        **({} if joint is None else {"joint": _rows(joint, "p")}),
        "tables": {
            name: {"kind": table.kind, "variables": list(table.variables), "rows": _rows(table.rows, "value")}
            for name, table in example.tables.items()
        },
        "relation": _text(failure.claim, example.setting) if failure else None,
        "at": example.at,
        "left": spelled(failure.left) if failure else None,
        "right": spelled(failure.right) if failure else None,
        "theorem": example.theorem,
    }


def _rows(rows: Rows, key: str) -> list[Json]:
    return [{"x": list(row), key: spelled(number)} for row, number in rows.items()]
