import ast
import json
from pathlib import Path

import pytest

import gmproofs as gm

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"


@pytest.mark.parametrize(("name", "claims"), [("hmm.tex", 5), ("elbo.md", 3)])
def test_the_notes_come_out_as_stated(name, claims):
    report = gm.check(EXAMPLES / name)
    assert report.ok and len(report.verdicts) == claims


def test_the_homework_has_one_false_step_and_is_told_why():
    first, second = gm.check(EXAMPLES / "homework.tex").verdicts
    assert first.status == "proved"
    assert second.steps == ["proved", "proved", "proved", "refuted", "proved"]
    assert set(second.diagnoses[3].path) == {"R", "W", "S"}


def test_the_notebook_runs_and_each_cell_shows_something():
    cells = json.loads((EXAMPLES / "notebook.ipynb").read_text(encoding="utf-8"))["cells"]
    names = {}
    for cell in cells:
        if cell["cell_type"] == "code":
            *statements, last = ast.parse("".join(cell["source"])).body
            exec(compile(ast.Module(statements, []), cell["id"], "exec"), names)
            shown = eval(compile(ast.Expression(last.value), cell["id"], "eval"), names)
            display = getattr(shown, "_repr_html_", None) or getattr(shown, "_repr_latex_", shown.__repr__)
            assert display()
    verdicts = [names[name].status for name in ("identity", "explaining_away", "intervention")]
    assert verdicts == ["proved", "refuted", "proved"]
    assert len(set(names["chances"])) > 1
