"""gmproofs, through its public API and its command line."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import gmproofs as gm
from benchmarks.timing import Timed, each_timed

_ANSWERS = {"proved": True, "refuted": False, "unknown": None}


def independences(graph: Any, queries: list[Any]) -> Timed:
    from benchmarks.queries import digraph

    model = gm.DGM(digraph(*graph))
    sets = [list(map(set, query)) for query in queries]
    return each_timed(lambda query: _ANSWERS[model.independent(*query).status], sets)


def binary_chain(length: int) -> Timed:
    import networkx as nx

    def holds(end: int) -> bool:
        model = gm.DGM(nx.path_graph(end, nx.DiGraph), states=2)
        return bool(model.independent(0, end - 1, given=end // 2 - 1))

    return each_timed(holds, [4, length])


def verdicts(texts: list[str]) -> Timed:
    return each_timed(lambda text: _ANSWERS[gm.check(text).verdict.status], texts)


def proved_instances(texts: list[str]) -> Timed:
    return each_timed(lambda text: gm.check(text).verdict.instances["proved"], texts)


def commands(arguments: list[str], files: dict[str, str], runs: int) -> Timed:
    """Whether `python ARGUMENTS` exits with 0, in a folder that holds the files."""
    with TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text, encoding="utf-8")

        def succeeds(command: list[str]) -> bool:
            return subprocess.run([sys.executable, *command], cwd=folder, capture_output=True).returncode == 0

        return each_timed(succeeds, [["-V"], *[arguments] * runs])
