"""One edge a line: `A B`, `A,B` or `A -> B`, as people type them and as networkx and R write them."""

import re

from gmproofs.language.graph_files.drawing import Drawing

_WORD = r"\w+(?:[.-]\w+)*+"
_HEADERS = {("from", "to"), ("source", "target"), ("parent", "child"), ("tail", "head"), ("node1", "node2")}
_ARROW = r"\s*+(?P<arrow><->|->|<-|--)\s*+"
_END = r"(?:[\s,;]++(?:\{.*\}|[-+]?\d[\d.eE+-]*|weight))?[\s,;]*(?:#.*)?"  # a weight is ignored
# Names may have spaces only where a comma or a tab separates them.
_PHRASE, _NAME = rf'"[^"]+"|{_WORD}(?: {_WORD})*+', rf'"[^"]+"|{_WORD}'
_FIELDS = re.compile(rf"\s*+(?P<tail>{_PHRASE})(?:{_ARROW}| *+[,;\t]\s*+)(?P<head>{_PHRASE}){_END}")
_WORDS = re.compile(rf"\s*+(?P<tail>{_NAME})(?:(?:{_ARROW}|\s++)(?P<head>{_NAME}))?{_END}")


def read_edge_list(drawing: Drawing) -> None:
    lines = 0
    for line in re.finditer(r"^[^\S\n]*+[^#\s].*", drawing.text, re.MULTILINE):
        found = _FIELDS.fullmatch(line[0]) or _WORDS.fullmatch(line[0])
        if not found:
            raise drawing.error("this line is not an edge; write two names, as in 'A B'", line.start())
        tail, head = found["tail"].strip('"'), (found["head"] or "").strip('"')
        if not head:
            drawing.node(tail, line.start())
            continue
        if lines or found["arrow"] or (tail.lower(), head.lower()) not in _HEADERS:
            drawing.edge(tail, found["arrow"] or ("->" if drawing.directed else "--"), head, line.start())
        lines += 1
    if not lines:
        raise drawing.error("this file has no edge; write one a line, as in 'A B'", 0)
