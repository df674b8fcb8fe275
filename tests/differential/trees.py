"""The tests' own syntax trees, and their `.gm` text.

A value is (variable, tag): a state, primes, or the name of a sample. The `groups` of a node hold values:

    p            event, given, do          indep, I     left, right, given
    H            variables, given          fn, delta    the arguments
    sum, prod    what they bind            E, KL        what they bind; the parts are the weight, then the other
    state, card  one value                 propto       the values that it is in
"""

from dataclasses import dataclass, field
from typing import NamedTuple

BINDERS = ("sum", "prod", "E", "KL")
RELATIONS = ("=", "<=", ">=", "<", ">")


class Node(NamedTuple):
    op: str
    parts: tuple = ()
    groups: tuple = ()
    name: object = ""


@dataclass
class Theorem:
    """`cliques` are the scopes of the potentials. `claims` has one claim, or the steps of a chain."""

    kind: str
    variables: tuple
    edges: tuple = ()
    confounded: tuple = ()
    cliques: dict = field(default_factory=dict)
    table: dict = field(default_factory=dict)
    states: dict = field(default_factory=dict)
    distributions: dict = field(default_factory=dict)
    functions: dict = field(default_factory=dict)  # name: (variables, sign)
    reals: dict = field(default_factory=dict)
    samples: dict = field(default_factory=dict)
    positive: bool = False
    assumptions: tuple = ()
    claims: tuple = ()

    def parents(self, variable):
        return tuple(tail for tail, head in self.edges if head == variable)


def number(value):
    return Node("num", name=str(value))


def apply(op, *parts):
    """A product is kept flat, so that every factor stands beside every other."""
    if op == "*":
        parts = [factor for part in parts for factor in (part.parts if part.op == "*" else (part,))]
        if len(parts) < 2:
            return parts[0] if parts else number(1)
    return Node(op, tuple(parts))


def probability(event, given=(), do=(), name="p"):
    return Node("p", groups=(tuple(event), tuple(given), tuple(do)), name=name)


def binder(op, values, *parts):
    return Node(op, parts, (tuple(values),))


def generic(variables):
    return tuple((variable, "") for variable in variables)


def is_generic(value):
    return isinstance(value[1], str) and not value[1].strip("'")


def walk(node):
    yield node
    for part in node.parts:
        yield from walk(part)


def values_in(node):
    return {value for inner in walk(node) for group in inner.groups for value in group}


def free_values(node):
    inside = set().union(*map(free_values, node.parts))
    own = set() if node.op in ("H", "I", "card") else {v for group in node.groups for v in group if is_generic(v)}
    return inside - own if node.op in BINDERS else inside | own


def renamed(node, old, new):
    """Replaces the free `old`. It may capture `new`, which makes a good slip."""
    if node.op in ("H", "I", "card") or (node.op in BINDERS and old in node.groups[0]):
        return node
    groups = tuple(tuple(new if value == old else value for value in group) for group in node.groups)
    return node._replace(parts=tuple(renamed(part, old, new) for part in node.parts), groups=groups)


def _value(value):
    variable, tag = value
    if isinstance(tag, int):
        return f"{variable} = {tag}"
    return variable.lower() + tag if is_generic(value) else tag


def _values(values):
    return ", ".join(map(_value, values))


def _variables(values):
    return ", ".join(variable for variable, _ in values) or "{}"


def _graph(nodes, edges, arrow):
    return ", ".join([*(f"{tail} {arrow} {head}" for tail, head in edges), *nodes])


def _operand(node):
    is_open = node.op in ("+", "-", "*", "/", "^", "sum", "prod") or (node.op == "num" and not node.name.isdigit())
    return f"({text(node)})" if is_open else text(node)


def text(node):
    op, parts, groups, name = node
    match op:
        case "num" | "real":
            return name
        case "state":
            return _value(groups[0][0]).rpartition(" ")[2]
        case "p":
            given = ", ".join(filter(None, [groups[2] and f"do({_values(groups[2])})", _values(groups[1])]))
            return f"{name}({_values(groups[0]) or '{}'}{' | ' * bool(given)}{given})"
        case "fn" | "delta":
            return f"{name.partition(':')[0] or op}({_values(groups[0])})"
        case "card":
            return f"card({_variables(groups[0])})"
        case "H" | "I" | "indep":
            sides = {"H": "", "I": "; ", "indep": " _||_ "}[op].join(map(_variables, groups[:-1]))
            sides += f" | {_variables(groups[-1])}" if groups[-1] else ""
            return sides if op == "indep" else f"{op}{'_' * bool(name)}{name}({sides})"
        case "sum" | "prod":
            body = text(parts[0]) if parts[0].op in ("*", "sum") else _operand(parts[0])
            return f"{op}[{_values(groups[0])}] {body}"
        case "E":
            return f"E_{{{_values(groups[0])} ~ {text(parts[0])}}}[{text(parts[1])}]"
        case "KL":
            return f"KL[{_values(groups[0])}]({text(parts[0])} || {text(parts[1])})"
        case "log" | "exp" | "sqrt":
            return f"{op}({text(parts[0])})"
        case "diff":
            return f"diff({text(parts[0])}, {name})"
        case "propto":
            return f"{text(parts[0])} propto[{_values(groups[0])}] {text(parts[1])}"
        case "factorizes":
            return f"p factorizes {_graph(*name)}"
        case "fact":
            return f"1 = {int(name)}"
        case "not":
            return f"not ({text(parts[0])})"
        case "and" | "or":
            return f" {op} ".join(f"({text(part)})" for part in parts)
    return f" {op} ".join(map(text if op in RELATIONS else _operand, parts))


def theorem_text(theorem, goal="show"):
    t = theorem
    potentials = (f"{name.partition(':')[0]}({', '.join(scope)})" for name, scope in t.cliques.items())
    rows = (f"({','.join(map(str, row))}) {weight}" for row, weight in t.table.items())
    model = {
        "vars": ", ".join(t.variables),
        "dag": ", ".join([*(f"{a} <-> {b}" for a, b in t.confounded), _graph(t.variables, t.edges, "->")]),
        "ugm": _graph(t.variables, t.edges, "--"),
        "factors": ", ".join(potentials),
        "table": f"{', '.join(t.variables)}: {', '.join(rows)}",
    }[t.kind]
    steps = "".join(f" {step.op} {text(step.parts[1])}" for step in t.claims[1:])
    lines = [
        f"{t.kind} {model}",
        *(f"states {variable} = {count}" for variable, count in t.states.items() if t.kind != "table"),
        *(f"dist {name}({', '.join(scope)})" for name, scope in t.distributions.items()),
        *(f"function {name}({', '.join(scope)}) {sign}" for name, (scope, sign) in t.functions.items()),
        *(f"real {name} {sign}" for name, sign in t.reals.items()),
        *(f"values {name} of {variable}" for name, variable in t.samples.items()),
        *["assume positive"] * t.positive,
        *(f"assume {text(assumption)}" for assumption in t.assumptions),
        f"{goal} {text(t.claims[0])}{steps}",
    ]
    return "; ".join(map(str.strip, lines))
