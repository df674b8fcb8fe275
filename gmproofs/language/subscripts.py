"""The names that subscripts and dots spell out."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain, islice, product

from gmproofs import limits
from gmproofs.algebra.formulas import Real, Value
from gmproofs.errors import InputError
from gmproofs.language import things
from gmproofs.language.builtins import node_list
from gmproofs.language.clauses import integer
from gmproofs.language.macros import Macro
from gmproofs.language.meanings import sorts
from gmproofs.language.scope import Scope
from gmproofs.language.syntax import Node
from gmproofs.language.things import COMPARISONS, NUMBERS, Thing, as_integer, members


def spellings(node: Node, scope: Scope) -> list[str] | frozenset[str]:
    """The names that a subscripted name spells out or, if its subscript holds nodes, those nodes."""
    if node.kind == "quoted" or not (node.parts or "_" in node.text):
        return [node.text]
    stem, subscripts = node.text, node.parts
    if not subscripts:
        stem, *words = node.text.split("_")
        indices = [_bare_subscript(word, node, scope) for word in words]
        if all(index is None or isinstance(index, int) for index in indices):
            spelled = (word if index is None else str(index) for word, index in zip(words, indices, strict=True))
            return ["_".join([stem, *spelled])]
        if len(words) > 1:
            return [node.text]
    elif len(subscripts) == 1 and (symbolic := _symbolic(subscripts[0], scope)):
        return [f"{stem}_{symbolic}"]
    elif len(subscripts) == 1 and (subscripts[0].kind == "bound" or subscripts[0].text == "-"):
        return _all_but(stem, subscripts[0], scope)
    else:
        indices = [scope.evaluate(subscript) for subscript in subscripts]
    lists = [(index,) if isinstance(index, NUMBERS) else tuple(members(index)) for index in indices]
    if all(isinstance(member, str) for listed in lists for member in listed):
        return frozenset(chain.from_iterable(lists))
    spelled_out = islice(product(*lists), limits.RANGE + 1)
    return [_indexed(stem, [as_integer(index) for index in row]) for row in spelled_out]


def _indexed(stem: str, indices: Sequence[int]) -> str:
    return f"{stem}_{indices[0]}" if len(indices) == 1 else f"{stem}_{{{','.join(map(str, indices))}}}"


def _bare_subscript(word: str, node: Node, scope: Scope) -> Thing:
    """What the `t` of `x_t` is bound to, or None if it is just part of the name."""
    found = scope.get(word)
    if word == "V" and found is None and not (scope.declaring or "V" in scope.model.variables.members):
        return scope.all_nodes
    if isinstance(found, Macro):
        name = Node("name", node.token, text=word)
        return scope.evaluate(name) if 0 in found.arities and "formula" not in sorts(name, scope) else None
    return None if isinstance(found, Real | Value) else found


def _symbolic(subscript: Node, scope: Scope) -> str:
    """With `t` unbound, `x_{t}` and `x_{t+1}` are plain names."""
    if subscript.is_word and subscript.text != "V" and scope.get(subscript.text) is None:
        return subscript.text
    if subscript.kind == "terms" and subscript.text in ("++", "+-"):
        letter, offset = subscript.parts
        if offset.kind == "number" and letter.is_word and scope.get(letter.text) is None:
            return f"{{{letter.text}{subscript.text[1]}{offset.text}}}"
    return ""


def _all_but(stem: str, subscript: Node, scope: Scope) -> list[str] | frozenset[str]:
    """`x_{-i}`, and `x_{<t}` and its like, among the declared variables."""
    bound = scope.evaluate(subscript.parts[0])
    sign = "!=" if subscript.text == "-" else subscript.text
    if sign == "!=" and not isinstance(bound, int):
        return scope.all_nodes - frozenset(node_list(bound))
    pattern = re.compile(re.escape(stem) + r"_(-?\d+)")
    names = scope.model.variables.names
    found = [m for m in map(pattern.fullmatch, names) if m]
    found = found or [m for m in map(re.compile(pattern.pattern, re.IGNORECASE).fullmatch, names) if m]
    if not found:
        raise InputError(f"no variable is called {stem}_1, {stem}_2 and so on; declare them with vars {stem}_{{1:n}}")
    return [match[0] for match in found if COMPARISONS[sign](int(match[1]), as_integer(bound))]


def ellipsis_names(first: Node, last: Node, scope: Scope, previous: Node | None = None) -> list[str | int]:
    def split(end: Node) -> tuple[str, int]:
        if end.kind != "name" or not (end.parts or "_" in end.text):
            return "", integer(end, scope)
        spelled = spellings(end, scope)
        found = re.fullmatch(r"(.+_)(-?\d+)", spelled[0]) if isinstance(spelled, list) and spelled else None
        if not found or len(spelled) > 1 or end.primes != first.primes:
            raise end.error("dots need a known integer at each end; bind it, as in `for n in 2..5`")
        return found[1], int(found[2])

    (stem, start), (other, stop) = split(first), split(last)
    falling = stop < start and (last.kind == "number" or last.text.rpartition("_")[2].isdigit())
    skips = previous and stem and previous.text.startswith(stem[:-1]) and (previous.parts or "_" in previous.text)
    if previous and (skips or previous.kind == "number") and split(previous)[0] == stem:
        skips = split(previous)[1] != start + (1 if falling else -1)
    else:
        skips = False
    if stem != other or skips or (stop < start - 1 and not falling):
        raise first.error("it is not clear what these dots stand for; write a list such as x_{1:n}")
    indices = things.span(stop, start)[::-1] if falling else things.span(start, stop)
    return [f"{stem}{index}" if stem else index for index in indices]


def label(node: Node, scope: Scope) -> str:
    """The name of a function, a distribution or a real, with an integer or a node filled in as subscript."""
    if node.kind not in ("name", "quoted") or node.primes:
        raise node.error("expected a plain name here; write one such as f or eta_1")
    spelled = spellings(node, scope)
    stem, _, subscript = node.text.partition("_")
    if isinstance(spelled, frozenset) and not node.parts and not isinstance(scope.get(subscript), str):
        return node.text
    if isinstance(spelled, frozenset):
        return "_".join([stem, *things.members(spelled)])
    if len(spelled) != 1:
        raise node.error("this stands for several names; write one, or add `for i in 1..n`")
    return spelled[0]
