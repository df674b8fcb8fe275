"""Evaluating what is known before any distribution is: integers, nodes, sets, graphs and facts."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, islice, pairwise, product

from gmproofs import limits
from gmproofs.algebra.formulas import Real, Value
from gmproofs.algebra.graph import Graph
from gmproofs.deadline import tick
from gmproofs.errors import InputError
from gmproofs.graphs.functions import is_subgraph, undirected
from gmproofs.language import things
from gmproofs.language.builtins import GRAPH_FUNCTIONS, GraphFunction, as_graph, node_list
from gmproofs.language.macros import Case, Macro, expand
from gmproofs.language.names import Variables, did_you_mean
from gmproofs.language.scope import DEFAULT_GRAPH, Names, Scope, TooEarly
from gmproofs.language.syntax import Node
from gmproofs.language.things import Family, Thing, as_integer, as_set, describe, kind_of, members

_COMPARISONS: dict[str, Callable[[Thing, Thing], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}
_NUMBER = (int, Fraction)


def evaluate(node: Node, scope: Scope) -> Thing:
    try:
        return _RULES.get(node.kind, _no_index)(node, scope)
    except InputError as error:
        raise node.blamed(error) from None


def integer(node: Node, scope: Scope) -> int:
    with node:
        return as_integer(evaluate(node, scope))


def holds(node: Node, scope: Scope) -> bool:
    truth = evaluate(node, scope)
    if type(truth) is not bool:
        raise node.error(f"expected a fact, but this is {kind_of(truth)}; write one such as i != j or dsep(A, B, S)")
    return truth


def _no_index(node: Node, _: Scope) -> Thing:
    raise InputError("expected an integer, a set, a graph or a fact about them; state claims about p with `assume`")


# Clauses


def range_of(clause: Node, scope: Scope) -> Iterator[Thing] | Sequence[Thing]:
    """The members of the range in `x in RANGE`."""
    if clause.kind != "in":
        raise clause.error("this does not say what it ranges over; write `i in SET` or `i in 1..n`")
    whole = evaluate(clause.parts[1], scope)
    with clause.parts[1]:
        stem = scope.context.stem(clause) if isinstance(whole, Family) and whole.by_size else ""
        return members(whole, stem)  # type: ignore[return-value]


def pattern_names(pattern: Node) -> list[str]:
    names = pattern.parts if pattern.kind == "list" else (pattern,)
    if not names or not all(name.is_word for name in names) or len({n.text for n in names}) < len(names):
        raise pattern.error("this cannot be bound; use a plain name such as i, or a pair (i, j)")
    return [name.text for name in names]


def matched(pattern: Node, member: Thing) -> Names:
    if pattern.is_word:
        return {pattern.text: member}
    names = pattern_names(pattern)
    if type(member) is not tuple or len(member) != len(names):
        raise pattern.error(f"these names cannot stand for {kind_of(member)}; write (i, j) in edges(G)")
    return dict(zip(names, member, strict=True))


def scopes(clauses: Sequence[Node], scope: Scope) -> Iterator[Scope]:
    """One scope for each way to bind the clauses, lazily."""
    if not clauses:
        yield scope
    elif clauses[0].kind == "where":
        if holds(clauses[0].parts[0], scope):
            yield from scopes(clauses[1:], scope)
    else:
        listed = range_of(clauses[0], scope)
        repeats = len(listed) if isinstance(listed, Sequence) else 1
        if scope.repeats * repeats > limits.FORMULA_SIZE:
            raise clauses[0].error(f"this is written out over {limits.FORMULA_SIZE:,} times; use smaller ranges")
        for member in listed:
            tick()
            inner = scope.inside(scope.local | matched(clauses[0].parts[0], member), repeats)
            yield from scopes(clauses[1:], inner)


# Names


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
        indices = [evaluate(subscript, scope) for subscript in subscripts]
    lists = [(index,) if isinstance(index, _NUMBER) else tuple(members(index)) for index in indices]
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
        return _all_nodes(scope)
    if isinstance(found, Macro):
        name = Node("name", node.token, text=word)
        return evaluate(name, scope) if 0 in found.arities and "formula" not in sorts(name, scope) else None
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
    bound = evaluate(subscript.parts[0], scope)
    sign = "!=" if subscript.text == "-" else subscript.text
    if sign == "!=" and not isinstance(bound, int):
        return _all_nodes(scope) - frozenset(node_list(bound))
    pattern = re.compile(re.escape(stem) + r"_(-?\d+)")
    names = scope.model.variables.names
    found = [m for m in map(pattern.fullmatch, names) if m]
    found = found or [m for m in map(re.compile(pattern.pattern, re.IGNORECASE).fullmatch, names) if m]
    if not found:
        raise InputError(f"no variable is called {stem}_1, {stem}_2 and so on; declare them with vars {stem}_{{1:n}}")
    return [match[0] for match in found if _COMPARISONS[sign](int(match[1]), as_integer(bound))]


def meanings(node: Node, scope: Scope) -> list[Thing] | frozenset[str]:
    """What a name stands for: things, variables, macros, reals or named values. Primes are the caller's."""
    spelled = spellings(node, scope)
    if not scope.declaring and "_" in node.text and not node.parts and spelled != [node.text]:
        variables = scope.model.variables if scope.declared else None
        indexed = isinstance(spelled, list) and variables and all(map(variables.find, spelled))
        if variables and node.text in variables.members and not indexed:
            return [node.text]
    if isinstance(spelled, frozenset):
        return spelled
    return [_meaning(name, node, scope) for name in spelled]


def _meaning(name: str, node: Node, scope: Scope) -> Thing:
    found = scope.get(name) if node.kind == "name" else None
    if found is not None:
        return found
    if name in scope.symbols.reals:
        return Real(name)
    if name in scope.symbols.values:
        return scope.symbols.values[name]
    return variable_named(name, node, scope)


def variable_named(name: str, node: Node, scope: Scope) -> Thing:
    """A variable, a node of a bound graph, or a built-in name."""
    built_in = name if node.kind == "name" else ""
    if scope.declaring:
        return _all_nodes(scope) if built_in == "V" and scope.outer.get(DEFAULT_GRAPH) else name
    try:
        variables = scope.model.variables
    except TooEarly:
        if built_in == "V" and not scope.outer.get(DEFAULT_GRAPH):
            raise
        variables = Variables(())
    if (found := variables.find(name)) is not None:
        return found
    if built_in == "V":
        return _all_nodes(scope)
    if built_in == "model":
        return _graph_or_complain(scope.model.graph)
    if built_in in ("true", "false"):
        return built_in == "true"
    graph = scope.outer.get(DEFAULT_GRAPH)
    if graph and (found := Variables(graph.nodes).find(name)) is not None:
        return found
    known = chain(variables.names, scope.local, scope.outer, scope.symbols.reals, scope.symbols.values)
    listed = ", ".join(map(describe, variables.names[:8])) + ", ..." * (len(variables.names) > 8)
    otherwise = f"the variables are {listed}" if listed else "declare it first, with `vars`, `dag` or `ugm`"
    raise InputError(f"unknown variable {name!r}; {did_you_mean(name, known, otherwise)}")


def _all_nodes(scope: Scope) -> frozenset[str]:
    graph = scope.outer.get(DEFAULT_GRAPH)
    return frozenset(graph.nodes) if graph else scope.model.variables.members


def _graph_or_complain(graph: Graph | None) -> Graph:
    if graph is None:
        raise InputError("there is no graph here; declare one with `dag` or `ugm`, or bind one with `for`")
    return graph


def macro_case(node: Node, scope: Scope) -> tuple[Case, Scope] | None:
    """If the node is `A`, `m[i, j]` or `m_{i, j}` for a macro: the case that applies, and its scope."""
    name = node.parts[0] if node.kind == "index" else node
    if name.kind != "name":
        return None
    found, indices = scope.get(name.text), node.arguments if node.kind == "index" else name.parts
    if node.kind == "name" and (name.parts or (found is None and "_" in name.text)):
        stem, _, index = name.text.partition("_")
        found = scope.get(stem)
        indices = indices or (Node("number" if index.isdigit() else "name", name.token, text=index),)
        if not isinstance(found, Macro) or len(indices) not in found.arities or name.text in _variables(scope):
            spelled = spellings(name, scope)
            found, indices = scope.get(spelled[0]) if isinstance(spelled, list) and len(spelled) == 1 else None, ()
    if not isinstance(found, Macro):
        return None
    with node:
        return found.select([_hashable(evaluate(index, scope)) for index in indices], scope, evaluate)


def _variables(scope: Scope) -> frozenset[str]:
    return scope.declared.variables.members if scope.declared else frozenset()


def _hashable(thing: Thing) -> Thing:
    return as_set(thing) if isinstance(thing, range) else thing


def _name(node: Node, scope: Scope) -> Thing:
    found = scope.get(node.text) if node.is_word else None
    if found is None or type(found) is Macro:
        if (found or node.parts or "_" in node.text) and (selected := macro_case(node, scope)):
            case, inner = selected
            if case.parameters is not None:
                return _no_index(node, scope)
            return expand(case, inner, "index", lambda: evaluate(case.body, inner))
        if node.kind == "index":
            raise InputError(
                f"unknown macro {node.parts[0].text!r}; define it with let, or write a subscript as x_{{i}}"
            )
        listed = meanings(node, scope)
        single = isinstance(listed, list) and len(listed) == 1
        found = next(iter(listed)) if single or (len(listed) == 1 and not node.parts) else frozenset(listed)
        if node.text == "V" and found == "v":
            raise InputError("V could be the variable v or the set of all nodes; write v, or rename the variable")
    if isinstance(found, Real | Value) or node.primes:
        raise InputError(f"{node.text + node.primes!r} is not known in advance; only integers, nodes and sets go here")
    return found


def sorts(node: Node, scope: Scope, seen: frozenset[str] = frozenset()) -> set[str]:
    """What an expression is made of: any of formula, set, node, variable, integer and literal."""
    if node.kind == "number":
        return {"literal" if node.text.isdigit() else "formula"}
    if node.kind in ("range", "path", "filter", "&", "list", "ellipsis"):
        return {"set"}
    if node.kind == "call":
        function = graph_function(node, scope)
        return {function.result if function else "formula"}
    if node.kind in ("terms", "product", "power", "set"):
        found: set[str] = set()
        for part in node.parts:
            found |= sorts(part, scope, seen)
            if "formula" in found:
                return found
        if node.kind == "set":
            return {"set"}
        numeric = "/" not in node.text and found <= {"literal", "integer"}
        return found if numeric or node.kind == "terms" else {"formula"}
    if node.kind not in ("name", "quoted", "index") or node.primes:
        return {"formula"}
    if selected := macro_case(node, scope):
        case, inner = selected
        if case.name in seen:
            return {"literal"}
        return sorts(case.body, inner, seen | {case.name}) if case.parameters is None else {"formula"}
    try:
        listed = meanings(node, scope) if node.kind != "index" else [Real("")]
    except InputError:
        return {"formula"}  # such as pi; reading it as a formula gives the better message
    if len(listed) != 1 or (isinstance(listed, frozenset) and node.parts):
        return {"set"}
    (thing,) = listed
    if isinstance(thing, str):
        return {"node" if node.is_word and scope.get(node.text) else "variable"}
    return {"formula" if isinstance(thing, Real | Value) else "integer" if isinstance(thing, int) else "set"}


# Operators


def _related(scope: Scope, *sets: frozenset[Thing]) -> None:
    if scope.context.family_of:
        samples = [member for one in sets for member in islice(one, 1)]
        scope.context.require_related(sample for sample in samples if type(sample) is str)
    if len({type(member) is str for one in sets for member in islice(one, 1)}) > 1:
        raise InputError("this mixes nodes with integers or sets; nodes are not integers")


def _terms(node: Node, scope: Scope) -> Thing:
    terms = [evaluate(part, scope) for part in node.parts]
    if all(type(term) in _NUMBER for term in terms):
        return things.exact(sum(term if sign == "+" else -term for sign, term in zip(node.text, terms, strict=True)))
    if node.text[0] == "-" or any(type(term) in _NUMBER for term in terms):
        raise InputError("this mixes numbers with nodes or sets; nodes are not integers, and a set is written {1}")
    total, *others = sets = [as_set(term) for term in terms]
    _related(scope, *sets)
    for sign, other in zip(node.text[1:], others, strict=True):
        total = total | other if sign == "+" else total - other
    return total


def _intersection(node: Node, scope: Scope) -> Thing:
    first, *others = sets = [as_set(evaluate(part, scope)) for part in node.parts]
    _related(scope, *sets)
    return first.intersection(*others)


def number(node: Node, scope: Scope) -> int | Fraction:
    found = evaluate(node, scope)
    if not isinstance(found, _NUMBER):
        raise node.error(f"expected a number, but this is {kind_of(found)}; separate names with commas")
    return found


def _product(node: Node, scope: Scope) -> Thing:
    total: int | Fraction = 1
    for sign, part in zip(node.text, node.parts, strict=True):
        factor = number(part, scope)
        if sign == "/" and not factor:
            raise part.error("this divides by 0; change the range so that it cannot")
        total = things.exact(total * factor if sign == "*" else Fraction(total) / factor)
    return total


def _power(node: Node, scope: Scope) -> Thing:
    base, exponent = number(node.parts[0], scope), integer(node.parts[1], scope)
    if not base and exponent < 0:
        raise InputError("this divides by 0; change the range so that it cannot")
    return things.power(base, exponent)


def _range(node: Node, scope: Scope) -> range:
    return _span(integer(node.parts[0], scope), integer(node.parts[1], scope))


def _span(first: int, last: int) -> range:
    if last - first >= limits.RANGE:
        raise InputError(f"this range is over the limit of {limits.RANGE:,} members; use a shorter one")
    return range(first, max(first, last + 1))


def ellipsis(first: Node, last: Node, scope: Scope, previous: Node | None = None) -> list[Thing]:
    """`1, ..., n`, or the meanings of `x_1, ..., x_n`."""
    listed = ellipsis_names(first, last, scope, previous)
    return [_meaning(name, first, scope) if isinstance(name, str) else name for name in listed]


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
    indices = _span(stop, start)[::-1] if falling else _span(start, stop)
    return [f"{stem}{index}" if stem else index for index in indices]


def _dots(node: Node, scope: Scope) -> Thing:
    if not node.parts:
        raise InputError("these dots have no ends; write x_1 -> ... -> x_n")
    return frozenset(ellipsis(node.parts[0], node.parts[1], scope, *node.parts[2:]))


def _collection(node: Node, scope: Scope) -> Thing:
    """In a set, a name for several nodes stands for them all. A bracketed list is a graph or a sequence."""
    if node.kind == "set" and not scope.declaring and not scope.declared:
        scope = _permissive(scope)
    if node.kind == "list" and any(part.kind == "path" for part in node.parts):
        return graph_of(node.parts, scope)
    listed: list[Thing] = []
    for part in node.parts:
        thing = evaluate(part, scope)
        spreads = part.kind in ("ellipsis", "range") or (
            part.kind == "name" and isinstance(thing, frozenset) and "_" in part.token.text + "_" * len(part.parts)
        )
        listed += members(thing) if spreads else [_hashable(thing)]
    if len(listed) > 1:
        _related(scope, *(frozenset([member]) for member in listed))
    return tuple(listed) if node.kind == "list" else frozenset(listed)


def _permissive(scope: Scope) -> Scope:
    """Where no variable is declared yet, a set or an edge list may bring in nodes of its own."""
    try:
        if scope.declaring or scope.model.variables.names:
            return scope
    except TooEarly:
        pass
    inner = scope.inside(scope.local)
    inner.declaring = True
    return inner


def _filter(node: Node, scope: Scope) -> Thing:
    names = pattern_names(node.parts[0].parts[0])
    rows = (tuple(inner.local[name] for name in names) for inner in scopes(node.parts, scope))
    return frozenset(row if len(row) > 1 else row[0] for row in rows)


# Graphs


class Drawing:
    """Nodes and edges gathered from paths, sets and whole graphs, each once and in order."""

    def __init__(self) -> None:
        self.nodes: dict[str, None] = {}
        self.edges: dict[str, dict[tuple[str, str], Node]] = {"->": {}, "--": {}, "<->": {}}

    def add(self, item: Node, scope: Scope) -> None:
        with item:
            if item.kind == "path":
                self._add_path(item, scope)
            elif isinstance(thing := evaluate(item, scope), Graph):
                self.add_graph(thing, item)
            else:
                self.nodes.update(dict.fromkeys(node_list(thing)))
            if len(self.nodes) > limits.VARIABLES:
                raise InputError(f"this is over the limit of {limits.VARIABLES:,} variables; use fewer")

    def add_graph(self, graph: Graph, item: Node) -> None:
        self.nodes.update(dict.fromkeys(graph.nodes))
        self.edges["->" if graph.directed else "--"].update(dict.fromkeys(graph.edges, item))

    def _add_path(self, path: Node, scope: Scope) -> None:
        arrows, parts = path.text.split(), path.parts
        stops: list[tuple[str, ...]] = []
        joins: list[str] = []
        for place, part in enumerate(parts):
            if part.kind == "ellipsis" and place + 1 < len(parts) and arrows[place - 1] == arrows[place]:
                between = ellipsis(parts[place - 1], parts[place + 1], scope)
                if len(between) < 2:
                    raise part.error("these dots need two different ends; write x_{t-1} -> x_t for t in 2..n")
                new = [node_list(node) for node in between[1:-1]]
            else:
                with part:
                    new = [node_list(evaluate(part, scope))]
            stops += new
            joins += arrows[place - 1 : place] * len(new) if place else []
        self.nodes.update(dict.fromkeys(chain.from_iterable(stops)))
        for arrow, (tails, heads) in zip(joins, pairwise(stops), strict=True):
            edges = self.edges[arrow.replace("<-", "->") if arrow == "<-" else arrow]
            if len(edges) + len(tails) * len(heads) > limits.EDGES:
                raise InputError(f"this is over the limit of {limits.EDGES:,} edges; use fewer")
            for tail, head in product(heads, tails) if arrow == "<-" else product(tails, heads):
                self.join(edges, tail, head, path)

    def join(self, edges: dict[tuple[str, str], Node], tail: str, head: str, item: Node) -> None:
        if tail == head:
            raise item.error(f"an edge joins {describe(tail)} to itself; remove it")
        edges[tail, head] = item

    def forbid(self, arrow: str, remedy: str) -> None:
        for item in self.edges[arrow].values():
            raise item.error(f"an edge `{arrow}` does not belong here; {remedy}")

    def graph(self, directed: bool) -> Graph:
        nodes = tuple(self.nodes)
        return Graph(nodes, tuple(self.edges["->"]), True) if directed else undirected(nodes, self.edges["--"])


def graph_of(items: Sequence[Node], scope: Scope) -> Graph:
    drawing = Drawing()
    for item in items:
        drawing.add(item, _permissive(scope) if item.kind == "path" else scope)
    drawing.forbid("<->", "hidden parents are declared on a `dag` line")
    if drawing.edges["--"]:
        drawing.forbid("->", "a graph is directed or undirected, not both")
    with items[0]:
        scope.context.require_related(drawing.nodes)
    return drawing.graph(directed=not drawing.edges["--"])


def graph_function(node: Node, scope: Scope) -> GraphFunction | None:
    """The built-in that a call names, unless a declaration hides it."""
    name = node.head
    hidden = name in scope.symbols.functions or name in scope.symbols.distributions
    if hidden or type(scope.outer.get(name)) is Macro or (scope.declared and name in scope.declared.factors):
        return None
    return GRAPH_FUNCTIONS.get(name)


def _call(node: Node, scope: Scope) -> Thing:
    function = graph_function(node, scope)
    if function is None:
        if node.head == "card" and len(node.arguments) == 1:
            variable = evaluate(node.arguments[0], scope)
            if variable in scope.symbols.states:
                return scope.symbols.states[variable]
            raise InputError("this number of states is not fixed; add a `states` line")
        remedy = did_you_mean(node.head, GRAPH_FUNCTIONS, "only integers, sets, graphs and facts go here")
        raise InputError(f"{node.head!r} is no graph function; {remedy}")
    given, parameters = [evaluate(argument, scope) for argument in node.arguments], function.parameters
    if parameters[0] == "S" and len(given) == len(parameters) - 1:
        given.append(_graph_or_complain(scope.default_graph))
    if len(given) != len(parameters) or node.text.strip("|;"):
        raise InputError(f"{node.head!r} has the wrong number of arguments; write {function.usage}")
    if parameters[0] == "x":
        return function.call(*given)
    place = -1 if parameters[0] == "S" else 0
    graph = as_graph(given.pop(place), parameters[place])
    sets = [as_set(thing) for thing in given]
    for nodes in sets:
        if not graph.parents.keys() >= nodes:
            stranger = next(member for member in members(nodes) if member not in graph.parents)
            scope.context.require_related([*graph.nodes[:1], *node_list((stranger,))])
            raise InputError(f"{describe(stranger)} is no node of this graph; check which graph is meant")
    if "n" not in parameters:
        return function.call(graph, *sets)
    if any(len(nodes) != 1 for nodes in sets):
        raise InputError(f"{node.head!r} takes single nodes; write {function.usage}")
    return function.call(graph, *chain.from_iterable(sets))


# Facts


def compare(left: Thing, sign: str, right: Thing, scope: Scope) -> bool:
    if sign not in _COMPARISONS:
        raise InputError("only formulas are proportional; compare sets and graphs with = or <=")
    numbers = isinstance(left, _NUMBER) + isinstance(right, _NUMBER)
    if numbers == 1:
        raise InputError(f"this compares {kind_of(left)} with {kind_of(right)}; nodes are not integers, so use size(S)")
    if numbers or (type(left) is type(right) is tuple and sign in ("=", "!=")):
        return _COMPARISONS[sign](left, right)
    if type(left) is type(right) is str and sign not in ("=", "!="):
        raise InputError("nodes have no order; write i != j, or i in before(j, o)")
    sets = as_set(left), as_set(right)
    _related(scope, *sets)
    if not (isinstance(left, Graph) and isinstance(right, Graph)):
        return _COMPARISONS[sign](*sets)
    if left.edges and right.edges and left.directed != right.directed:
        if sign not in ("=", "!="):
            raise InputError("one of these graphs is directed and the other is not; compare with skeleton(G)")
        return sign == "!="
    within, around = is_subgraph(left, right), is_subgraph(right, left)
    return sign == "!=" if not (within or around) else _COMPARISONS[sign](around, within)


def _chain(node: Node, scope: Scope) -> bool:
    left = evaluate(node.parts[0], scope)
    for step in node.parts[1:]:
        right = evaluate(step.parts[0], scope)
        if step.parts[2].kind != "absent":
            return bool(_no_index(step, scope))
        with step:
            if not compare(left, step.text, right, scope):
                return False
        left = right
    return True


def _membership(node: Node, scope: Scope) -> bool:
    member, whole = (evaluate(part, scope) for part in node.parts)
    if isinstance(whole, Family) and whole.by_size:
        raise InputError("a graph given by size has nodes of its own; test against labelled graphs, as in dags(V)")
    listed = as_set(whole)
    if type(member) is tuple and node.parts[1].head == "edges":
        graph = evaluate(node.parts[1].arguments[0], scope)
        return member in listed or (not graph.directed and member[::-1] in listed)
    if listed and all(isinstance(one, frozenset) for one in islice(listed, 1)):
        member = as_set(member)
    _related(scope, frozenset([member]), listed)
    return member in listed


def _quantified(node: Node, scope: Scope) -> bool:
    truths = (holds(node.parts[1], inner) for inner in scopes(node.parts[0].parts, scope))
    return all(truths) if node.kind == "forall" else any(truths)


_RULES: dict[str, Callable[[Node, Scope], Thing]] = {
    "number": lambda node, _: things.literal(node.text),
    "name": _name,
    "quoted": _name,
    "index": _name,
    "terms": _terms,
    "&": _intersection,
    "product": _product,
    "power": _power,
    "range": _range,
    "ellipsis": _dots,
    "set": _collection,
    "list": _collection,
    "filter": _filter,
    "path": lambda node, scope: graph_of((node,), scope),
    "call": _call,
    "chain": _chain,
    "in": _membership,
    "not": lambda node, scope: not holds(node.parts[0], scope),
    "and": lambda node, scope: all(holds(part, scope) for part in node.parts),
    "or": lambda node, scope: any(holds(part, scope) for part in node.parts),
    "=>": lambda node, scope: not holds(node.parts[0], scope) or holds(node.parts[1], scope),
    "<=>": lambda node, scope: holds(node.parts[0], scope) == holds(node.parts[1], scope),
    "forall": _quantified,
    "exists": _quantified,
}
