"""From syntax to formulas, with names resolved, macros expanded and index sums written out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from gmproofs.algebra import formulas as f
from gmproofs.algebra.formulas import Formula, Value, Values
from gmproofs.algebra.models import Directed
from gmproofs.algebra.printing import text
from gmproofs.algebra.substitution import fresh_value, substitute
from gmproofs.errors import InputError
from gmproofs.language import things
from gmproofs.language.arguments import Argument, arguments_of, arranged, values_of, variables_in
from gmproofs.language.builtins import GRAPH_FUNCTIONS
from gmproofs.language.indices import evaluate, graph_function, macro_case, meanings, scopes, sorts, spellings
from gmproofs.language.macros import Case, expand
from gmproofs.language.names import did_you_mean
from gmproofs.language.scope import Scope
from gmproofs.language.sizes import Sizes
from gmproofs.language.statements import BUILT_IN_CALLABLES, DIVERGENCE_NAMES, PROBABILITY_NAMES
from gmproofs.language.syntax import Node
from gmproofs.language.things import describe, kind_of

_CONSTANTS: dict[str, Formula] = {
    "pi": f.Constant("pi"),
    "e": f.Call("exp", f.ONE),
    **dict.fromkeys(("oo", "inf", "infinity"), f.Constant("oo")),
}
_SIZES = "the sizes of the formulas so far"


class Reading(NamedTuple):
    """A formula, and the values written left of a bar in it. None if a divisor leaves those unclear."""

    formula: Formula
    leading: Values | None


def read(node: Node, scope: Scope) -> Reading:
    reader = _Reader()
    formula = reader.formula(node, scope)
    if not reader.is_clear:
        return Reading(formula, None)
    return Reading(formula, tuple(dict.fromkeys(reader.leading)))


def ranging_values(reading: Reading, scope: Scope) -> Values:
    """The values that `KL`, `E_` or a bare `propto` range over: never states, nor those from `values`."""
    generic = (value for value in reading.leading or () if isinstance(value.tag, str))
    return tuple(value for value in generic if value.tag not in scope.symbols.values)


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


def _sizes(scope: Scope) -> Sizes:
    sizes: Sizes = scope.expansions.setdefault(_SIZES, Sizes())
    return sizes


def _number(number: int | Fraction) -> Formula:
    return f.Number(Fraction(number))


class _Reader:
    """Reads one formula, noting on the way which free values stand left of a bar."""

    def __init__(self) -> None:
        self.leading: list[Value] = []
        self.is_clear = True

    def formula(self, node: Node, scope: Scope) -> Formula:
        try:
            return _RULES.get(node.kind, _Reader._other)(self, node, scope)
        except InputError as error:
            raise node.blamed(error) from None

    def _other(self, node: Node, scope: Scope) -> Formula:
        if node.kind == "set" and len(node.parts) == 1:
            return self.formula(node.parts[0], scope)
        found = "a set or a graph" if "set" in sorts(node, scope) else "a claim"
        raise InputError(f"expected a formula, but this is {found}; write one such as p(x | y), or size(S)")

    def _literal(self, node: Node, _: Scope) -> Formula:
        return _number(things.literal(node.text))

    def _terms(self, node: Node, scope: Scope) -> Formula:
        terms = [self.formula(part, scope) for part in node.parts]
        if node.text == "-" and isinstance(terms[0], f.Number):
            return _number(-terms[0].value)
        signed = zip(node.text, terms, strict=True)
        return f.sum_of([term if sign == "+" else f.negative(term) for sign, term in signed])

    def _product(self, node: Node, scope: Scope) -> Formula:
        factors: list[Formula] = []
        for sign, part in zip(node.text, node.parts, strict=True):
            if sign == "*":
                factor = self.formula(part, scope)
                is_unrolled = part.kind == "prod" and (factor is f.ONE or isinstance(factor, f.Mul))
                factors += factor.parts if is_unrolled else (factor,)
                continue
            above, (below, leading) = f.product_of(factors), read(part, scope)
            self.is_clear &= leading == ()
            if isinstance(above, f.Number) and isinstance(below, f.Number) and below.value:
                factors = [_number(things.exact(above.value / below.value))]
            else:
                factors = [f.Div(above, below)]
        return f.product_of(factors)

    def _power(self, node: Node, scope: Scope) -> Formula:
        base, exponent = (self.formula(part, scope) for part in node.parts)
        if base is _CONSTANTS["e"]:
            return f.Call("exp", exponent)
        return _sizes(scope).check(f.Power(base, exponent))

    # Names

    def _name(self, node: Node, scope: Scope) -> Formula:
        name = node.text + node.primes
        if node.primes and isinstance(scope.local.get(name), f.Real):
            return f.Real(name)
        if selected := macro_case(node, scope):
            return self._macro(node, *selected, None, scope)
        if node.kind == "index":
            return self._call(node, scope)
        is_declared = scope.get(name) is not None or name in scope.symbols.reals or name in scope.symbols.values
        if not is_declared and name not in scope.model.variables.members:
            if name in scope.symbols.functions or name in scope.symbols.distributions or name in scope.model.factors:
                raise InputError(f"{name!r} needs its arguments; write {name}(x)")
            if node.kind == "name" and name in _CONSTANTS and not scope.model.variables.find(name):
                return _CONSTANTS[name]
        if not is_declared and (node.parts or "_" in name):
            spelled = spellings(node, scope)
            if isinstance(spelled, frozenset) and label(node, scope) in scope.symbols.reals:
                return f.Real(label(node, scope))
        try:
            found = list(meanings(node, scope))
            if len(found) == 1 and type(found[0]) in (int, Fraction, f.Real) and not node.primes:
                return found[0] if isinstance(found[0], f.Real) else _number(found[0])
            if len(found) != 1 or not isinstance(found[0], str | Value):
                what = kind_of(found[0]) if len(found) == 1 else "a list"
                raise InputError(f"expected a number, but {name!r} is {what}; put values inside p(...), or use size(S)")
            return self._state_of(values_of((node,), scope)[0], scope)
        except InputError:
            if node.applied:
                raise _unknown_function(node.text, scope) from None
            raise

    def _state_of(self, value: Value, scope: Scope) -> Formula:
        if value.variable not in scope.symbols.states:
            raise InputError(
                f"{text(value)!r} is a value of {describe(value.variable)}, not a number; "
                f"write p({text(value)}), or make it a number with `states {describe(value.variable)} = 2`"
            )
        return f.StateOf(value)

    def _macro(self, node: Node, case: Case, inner: Scope, given: Node | None, scope: Scope) -> Formula:
        if case.parameters is None and (given or node.applied or node.primes):
            raise InputError(f"{case.name!r} takes no arguments or primes; remove them, or write `*` for a product")

        def build() -> Reading:
            formula, leading = read(case.body, inner)
            return Reading(_sizes(scope).check(formula), leading)

        body, leading = expand(case, inner, "formula", build)
        parameters = case.parameters or ()
        reals = {place: name for place, one in enumerate(parameters) if (name := _real_named(one, inner))}
        if given is None and len(reals) == len(parameters):
            self.leading += leading or ()
            self.is_clear &= leading is not None
            return body
        slots = _parameter_values([one for place, one in enumerate(parameters) if place not in reals], inner)
        usage = ", ".join([*map(text, slots), *reals.values()])
        arguments = given.arguments if given else ()
        others = [one for place, one in enumerate(arguments) if place not in reals]
        values = arranged(arguments_of(others, scope), [slot.variable for slot in slots], scope)
        if given is None or values is None or (reals and len(arguments) != len(parameters)):
            raise InputError(f"these are not the arguments of {case.name!r}; write {case.name}({usage})")
        self._note_leading(given, others, values, scope)
        formulas = {name: read(arguments[place], scope).formula for place, name in reals.items()}
        formulas = {name: formula for name, formula in formulas.items() if formula != f.Real(name)}
        return _sizes(scope).check(substitute(body, dict(zip(slots, values, strict=True)), formulas))

    def _note_leading(self, call: Node, nodes: Sequence[Node], values: Values, scope: Scope) -> None:
        if call.text:
            left = arguments_of([node for node in nodes if node in call.parts[1].parts], scope)
            values = tuple(value for value in left if isinstance(value, Value))
        self.leading += values

    # Calls

    def _call(self, node: Node, scope: Scope) -> Formula:
        head = node.parts[0]
        if node.kind == "call" and (selected := macro_case(head, scope)):
            return self._macro(head, *selected, node, scope)
        if head.kind == "index" and head.parts[0].text == "KL":
            return self._divergence(node, scope, values_of(head.arguments, scope))
        if head.kind == "index":
            raise _unknown_function(head.parts[0].text, scope)
        stem, _, subscript = head.text.partition("_")
        under = head.parts or ((Node("name", head.token, text=subscript),) if subscript else ())
        if stem == "D" and len(under) == 1 and under[0].text == "KL":
            return self._divergence(node, scope)
        name = head.text if stem in ("E", "H", "I") and head.parts and under[0].kind != "number" else label(head, scope)
        if name in scope.symbols.functions or name in scope.model.factors:
            return self._apply(name, node, scope)
        if name in scope.symbols.distributions:
            return self._probability(name, node, scope)
        if name in PROBABILITY_NAMES:
            return self._probability("p", node, scope)
        if name in DIVERGENCE_NAMES and "‖" in node.text:
            return self._divergence(node, scope)
        if name in scope.symbols.states and node.kind == "call" and not node.text and len(node.arguments) == 1:
            if not sorts(node.arguments[0], scope) <= {"variable", "node"}:
                return f.Mul((f.StateOf(Value(name)), self.formula(node.arguments[0], scope)))
            raise InputError(f"{name!r} is a variable here, and also built in; write {name}[X], or {name} * x")
        if stem == "E":
            return self._expectation(under, node, scope)
        if stem in ("H", "I"):
            return self._entropy(stem, under, node, scope)
        if graph_function(node, scope):
            found = evaluate(node, scope)
            if type(found) is not int:
                raise InputError(f"expected a formula, but this is {kind_of(found)}; put it inside p(...) or size(...)")
            return _number(found)
        if name == "psi" and not scope.model.factors:
            raise InputError("there is no 'psi' here; declare a `ugm`, or write `factors psi(A, B)`")
        if name == "do":
            raise InputError("do(...) belongs right of the bar in p(...); write p(y | do(x))")
        if name not in BUILT_IN_CALLABLES or node.kind == "index":
            raise _unknown_function(name, scope)
        return self._built_in(name, node, scope)

    def _built_in(self, name: str, node: Node, scope: Scope) -> Formula:
        arguments = node.arguments
        if name == "card" and not node.text:
            return f.product_of(map(f.Card, dict.fromkeys(variables_in(arguments, scope))))
        if name == "delta" and not node.text and len(arguments) in (1, 2):
            return self._delta(arguments, scope)
        if name == "diff" and not node.text and len(arguments) > 1:
            return self._derivative(arguments, scope)
        if name not in ("log", "ln", "exp", "sqrt", "factorial") or len(arguments) != 1:
            usage = {"delta": "delta(x, x')", "diff": "diff(e, eta)"}.get(name, f"{name}(x)")
            raise InputError(f"these are not the arguments of {name!r}; write {usage}")
        call = f.Call(name.replace("ln", "log"), self.formula(arguments[0], scope))  # type: ignore[arg-type]
        return _sizes(scope).check(call) if name == "factorial" else call

    def _apply(self, name: str, node: Node, scope: Scope) -> Formula:
        arguments: list[Argument] = arguments_of(node.arguments, scope)
        overloads = [table.get(name, {}) for table in (scope.model.factors, scope.symbols.functions)]
        named = sorted(argument.variable for argument in arguments if isinstance(argument, Value))
        declared = chain.from_iterable(table.values() for table in overloads)
        if len(named) == len(arguments):
            fitting = [table[tuple(named)] for table in overloads if tuple(named) in table]
        else:
            fitting = [one for one in declared if len(one.variables) == len(arguments) and {*named} <= {*one.variables}]
        values = arranged(arguments, fitting[0].variables, scope) if len(fitting) == 1 else None
        if values is None:
            every = [one for table in overloads for one in table.values()]
            every.sort(key=lambda one: -len({*named} & {*one.variables}))
            usage = " or ".join(text(f.Apply(one, f.generic_values(one.variables))) for one in every[:4])
            raise InputError(f"these arguments fit {'several' if len(fitting) > 1 else 'no'} {name!r}; write {usage}")
        self._note_leading(node, node.arguments, values, scope)
        return f.Apply(fitting[0], values)

    def _probability(self, name: str, node: Node, scope: Scope) -> Formula:
        if node.text not in ("", "|"):
            raise InputError(f"a probability has at most one bar, and commas elsewhere; write {name}(a, b | c, d)")
        variables = _variables_of(name, scope)
        conditions = node.parts[2].parts if node.text else ()
        actions = [condition for condition in conditions if condition.head == "do"]
        if actions and (name != "p" or not isinstance(scope.model.model, Directed)):
            raise actions[0].error("do(...) has a meaning only for p under a `dag`; declare one")
        event = values_of(node.parts[1].parts, scope, variables)
        given = values_of([condition for condition in conditions if condition.head != "do"], scope)
        done = values_of([argument for action in actions for argument in action.arguments], scope)
        if len({value.variable for value in done}) < len(done) or any(action.text for action in actions):
            raise actions[0].error("do(...) sets each variable to one value; write do(x, z)")
        if name != "p" and (outside := [value for value in event + given if value.variable not in variables]):
            raise InputError(
                f"{name!r} is no distribution of {describe(outside[0].variable)}; add it to the `dist` line"
            )
        self.leading += event
        return f.Probability(event, given, done, name)

    def _delta(self, arguments: Sequence[Node], scope: Scope) -> Formula:
        if len(arguments) == 1 and arguments[0].kind == "terms" and arguments[0].text == "+-":
            arguments = arguments[0].parts
        try:
            sides = [arguments_of((argument,), scope) for argument in arguments]
        except InputError:
            sides = []  # not values, so numbers
        values = [side for side in sides if side and isinstance(side[0], Value)]
        if len(sides) == 2 and values:
            variables = [value.variable for value in values[0] if isinstance(value, Value)]
            left, right = (
                arranged(side, variables, scope) if _are_states(side, variables, scope) else None for side in sides
            )
            if left is not None and right is not None:
                self.leading += left
                return f.product_of(map(f.Delta, left, right))
            if len(values) == 2 and not all(value.variable in scope.symbols.states for value in chain(*values)):  # type: ignore[union-attr]
                raise InputError("delta compares two values of one variable; write delta(x, x')")
        if len(sides) == 2 and not any(sides):
            return f.ONE
        numbers = [self.formula(argument, scope) for argument in arguments]
        return f.Call("delta", f.difference(*numbers) if len(numbers) == 2 else numbers[0])

    def _derivative(self, arguments: Sequence[Node], scope: Scope) -> Formula:
        points = {by: by.parts[1].parts[0] for by in arguments[1:] if by.kind == "chain" and by.parts[1].text == "="}
        bound = {name: f.Real(name) for name in (_plain(by.parts[0]) for by in points)}
        formula = self.formula(arguments[0], scope.inside(scope.local | bound))
        for by in arguments[1:]:
            name = _plain(by.parts[0]) if by in points else _real_named(by, scope)
            if not name or len(by.parts) > 2:
                raise by.error("a derivative is taken by a real; declare one with `real eta`, and write diff(e, eta)")
            formula = f.Derivative(name, formula, read(points[by], scope).formula if by in points else f.Real(name))
        return formula

    # Information

    def _entropy(self, letter: str, under: Sequence[Node], node: Node, scope: Scope) -> Formula:
        name = _distribution_named(under[0], scope) if len(under) == 1 else None if under else "p"
        if name is None:
            raise InputError(f"the subscript of {letter} names a distribution; declare it with `dist q`")
        if node.text not in (("", "|") if letter == "H" else (";", ";|")):
            raise InputError(f"these are not the arguments of {letter}; write H(X, Y | Z) or I(X; Y | Z)")
        if letter == "H" and not under and len(node.arguments) == 1:
            argument = node.arguments[0]
            if whole := _distribution_named(argument, scope):
                return f.Entropy(_variables_of(whole, scope), distribution=whole)
            if (argument.kind == "call" and not graph_function(argument, scope)) or _bare_macro(argument, scope):
                weight, values = _weight(argument, scope)
                return f.negative(_bound(f.Expectation, values, scope, f.Call("log", weight), weight))
        groups = [tuple(dict.fromkeys(variables_in(group.parts, scope))) for group in node.parts[1:]]
        if name != "p" and not {*chain(*groups)} <= {*_variables_of(name, scope)}:
            raise InputError(f"{name!r} is no distribution of all these variables; add them to the `dist` line")
        given = groups.pop() if node.text.endswith("|") else ()
        return f.Entropy(groups[0], given, name) if letter == "H" else f.Information(groups[0], groups[1], given, name)

    def _expectation(self, under: Sequence[Node], node: Node, scope: Scope) -> Formula:
        if node.text not in ("", "|") or len(node.parts[1].parts) != 1 or (under and node.text):
            raise InputError("these are not the arguments of E; write E[f(x)], E[f(x) | y] or E_{q(z | x)}[f(z)]")
        body = read(node.parts[1].parts[0], scope).formula
        name = _distribution_named(under[0], scope) if len(under) == 1 else None if under else "p"
        if name:
            given = values_of(node.parts[2].parts, scope) if node.text else ()
            free = (value for value in f.in_order(body.free) if value.tag not in scope.symbols.values)
            values = tuple(
                v for v in free if v not in given and (name == "p" or v.variable in _variables_of(name, scope))
            )
            weight: Formula = f.Probability(values, given, distribution=name)
            if len({value.variable for value in values}) < len(values):
                raise InputError("this averages over two values of one variable; write the sums out, as in sum[x, x']")
            return f.Expectation(values, body, weight) if values or given else body
        if under[-1].kind == "~":
            values = values_of([*under[:-1], under[-1].parts[0]], scope)
            name = _distribution_named(under[-1].parts[1], scope)
            weight = f.Probability(values, distribution=name) if name else read(under[-1].parts[1], scope).formula
            if name and not {value.variable for value in values} <= {*_variables_of(name, scope)}:
                raise InputError(f"{name!r} is no distribution of all these variables; add them to the `dist` line")
        elif len(under) == 1:
            weight, values = _weight(under[0], scope)
        else:
            raise InputError("the subscript of E is one distribution; write E_{q(x, z)}[...]")
        return _bound(f.Expectation, values, scope, body, weight)

    def _divergence(self, node: Node, scope: Scope, values: Values | None = None) -> Formula:
        if node.text != "‖" or len(node.arguments) != 2:
            raise InputError("these are not the arguments of KL; write KL(q(z) || p(z | x))")
        first, second = node.arguments
        body, values = _weight(first, scope) if values is None else (read(first, scope).formula, values)
        if not (_distribution_named(second, scope) or _bare_macro(second, scope)):
            return _bound(f.Divergence, values, scope, body, read(second, scope).formula)
        reference, others = _weight(second, scope)
        if set(others) != set(values):
            raise second.error("the two sides have different variables; write their arguments, as in p(z | x)")
        return _bound(f.Divergence, values, scope, body, reference)

    # Sums, products and integrals

    def _binder(self, node: Node, scope: Scope) -> Formula:
        return self._clauses(node, node.parts[0].parts, scope)

    def _clauses(self, node: Node, clauses: Sequence[Node], scope: Scope) -> Formula:
        if not clauses:
            return self.formula(node.parts[1], scope)
        first = clauses[0]
        if node.kind == "int" or (first.kind == "in" and _is_unbounded(first.parts[1], scope)):
            return self._integral(node, clauses, scope)
        count = next((n for n, clause in enumerate(clauses) if not _binds_values(clause, scope)), len(clauses))
        if count:
            return self._over_values(node, clauses[:count], clauses[count:], scope)
        if first.kind == "where":
            raise first.error("`where` filters an index such as `i in S`; for values, multiply by 1 - delta(x, x')")
        count = next((n for n, clause in enumerate(clauses) if n and clause.kind != "where"), len(clauses))
        index, terms = first.parts[0].text, []
        for inner in scopes(clauses[:count], scope):
            term = self._clauses(node, clauses[count:], inner)
            if index in scope.symbols.reals and type(inner.local[index]) is int:  # a macro may have left it free
                term = substitute(term, {}, {index: _number(inner.local[index])})
            terms.append(term)
        return f.sum_of(terms) if node.kind == "sum" else f.product_of(terms)

    def _over_values(self, node: Node, bound: Sequence[Node], rest: Sequence[Node], scope: Scope) -> Formula:
        names = [clause.parts[0] if clause.kind == "in" else clause for clause in bound]
        for name in names:
            scope = _with_letter(name, node.parts[1], scope)
        values, start = values_of(names, scope), len(self.leading)
        body = self._clauses(node, rest, scope)
        self.leading[start:] = [value for value in self.leading[start:] if value not in values]
        return _bound(f.Sum if node.kind == "sum" else f.Product, values, scope, body) if values else body

    def _integral(self, node: Node, clauses: Sequence[Node], scope: Scope) -> Formula:
        first = clauses[0]
        if node.kind == "prod" or first.kind != "in" or first.parts[1].kind != "range":
            usage = "a product needs integer bounds" if node.kind == "prod" else "write int[u = 0..oo]"
            raise first.error(f"this range cannot be used here; {usage}")
        name = _plain(first.parts[0])
        lower, upper = (read(limit, scope).formula for limit in first.parts[1].parts)
        body = self._clauses(node, clauses[1:], scope.inside(scope.local | {name: f.Real(name)}))
        return f.Integral(name, body, lower, upper, discrete=node.kind == "sum")


_RULES: dict[str, Callable[[_Reader, Node, Scope], Formula]] = {
    "number": _Reader._literal,
    "terms": _Reader._terms,
    "product": _Reader._product,
    "power": _Reader._power,
    "call": _Reader._call,
    **dict.fromkeys(("name", "quoted", "index"), _Reader._name),
    **dict.fromkeys(("sum", "prod", "int"), _Reader._binder),
}


def _plain(node: Node) -> str:
    if node.kind != "name" or node.parts:
        raise node.error("this cannot be bound; use a plain name such as u")
    return node.text + node.primes


def _real_named(node: Node, scope: Scope) -> str | None:
    if node.kind not in ("name", "quoted"):
        return None
    if node.primes:
        return node.text + node.primes if isinstance(scope.get(node.text + node.primes), f.Real) else None
    spelled = spellings(node, scope)
    if isinstance(spelled, list) and len(spelled) != 1:
        return None
    name = label(node, scope)
    bound = scope.get(name)
    return name if isinstance(bound, f.Real) or (bound is None and name in scope.symbols.reals) else None


def _parameter_values(parameters: Sequence[Node], scope: Scope) -> Values:
    slots = arguments_of(parameters, scope)
    values = tuple(slot for slot in slots if isinstance(slot, Value) and isinstance(slot.tag, str))
    if len(set(values)) < len(slots):
        raise parameters[0].error("a macro's arguments are distinct values or declared reals; put indices in [ ]")
    return values


def _are_states(side: Sequence[Argument], variables: Sequence[str], scope: Scope) -> bool:
    """False if an integer is beyond the fixed states of its variable, so that it is just a number."""
    counts = (scope.symbols.states.get(variable) for variable in variables)
    return all(isinstance(a, Value) or n is None or 0 <= a < n for a, n in zip(side, counts, strict=False))


def _variables_of(distribution: str, scope: Scope) -> tuple[str, ...]:
    return scope.symbols.distributions.get(distribution, scope.model.variables.names)


def _distribution_named(node: Node, scope: Scope) -> str | None:
    if node.kind not in ("name", "quoted") or node.primes or node.parts or scope.get(node.text) is not None:
        return None
    if node.text in scope.symbols.distributions:
        return node.text
    return "p" if node.text in PROBABILITY_NAMES and not scope.model.variables.find(node.text) else None


def _bare_macro(node: Node, scope: Scope) -> tuple[Case, Scope] | None:
    """A macro that takes arguments, written without them."""
    selected = macro_case(node, scope) if node.kind in ("name", "index") else None
    return selected if selected and selected[0].parameters and not scope.model.variables.find(node.text) else None


def _weight(node: Node, scope: Scope) -> tuple[Formula, Values]:
    """A distribution, perhaps just by its name, and the values that it is a distribution of."""
    if name := _distribution_named(node, scope):
        values = f.generic_values(_variables_of(name, scope))
        return f.Probability(values, distribution=name), values
    if selected := _bare_macro(node, scope):
        case, inner = selected
        reading = read(case.left, inner)
    else:
        reading = read(node, scope)
    values = ranging_values(reading, scope)
    if not values and not (isinstance(reading.formula, f.Probability) and not reading.formula.event):
        raise node.error("it is not clear what this is a distribution of; write KL[x](a || b) or E_{x ~ a}[b]")
    return reading.formula, values


def _bound(binder: Callable[..., Formula], values: Values, scope: Scope, *parts: Formula) -> Formula:
    """A name from `values` is bound as a fresh value, since elsewhere it is one fixed state."""
    renamed: dict[Value, Value] = {}
    for value in values:
        if isinstance(value.tag, int):
            raise InputError("a state cannot be summed over; write sum[x]")
        if value.tag in scope.symbols.values:
            taken = {*values, *renamed.values()}.union(*(part.free for part in parts))
            renamed[value] = fresh_value(value.variable, taken)
    bound = tuple(renamed.get(value, value) for value in values)
    return binder(bound, *(substitute(part, renamed) if renamed else part for part in parts))


def _is_unbounded(span: Node, scope: Scope) -> bool:
    """A range whose ends are not both known integers."""
    if span.kind != "range" or not any(
        "formula" in sorts(end, scope) or "variable" in sorts(end, scope) for end in span.parts
    ):
        return False
    parts = f.subformulas(*(read(end, scope).formula for end in span.parts))
    return any(isinstance(part, f.Real | f.Constant | f.StateOf) for part in parts)


def _binds_values(clause: Node, scope: Scope) -> bool:
    """`x`, or `x in X` for a declared variable X."""
    if clause.kind != "in":
        return clause.kind != "where"
    name, whole = clause.parts
    if whole.kind not in ("name", "quoted") or sorts(whole, scope) != {"variable"} or macro_case(whole, scope):
        return False
    try:
        if [value.variable for value in values_of((name,), scope)] == list(variables_in((whole,), scope)):
            return True
    except InputError:
        pass
    raise whole.error("this may range over the variable's states or over the one node; write sum[x], or {X}")


def _with_letter(name: Node, body: Node, scope: Scope) -> Scope:
    """In `sum[k] p(Z = k)`, an undeclared `k` is a value of Z."""
    if (
        not name.is_word
        or "_" in name.text
        or scope.get(name.text) is not None
        or scope.model.variables.find(name.text)
    ):
        return scope
    for node in body.walk():
        if node.kind == "chain" and node.parts[1].parts[0].is_word and node.parts[1].parts[0].text == name.text:
            for variable in variables_in(node.parts[:1], scope)[:1]:
                taken = [value for value in scope.local.values() if isinstance(value, Value)]
                primes = "'" * (scope.context.most_primes + 1 + len(taken))
                return scope.inside(scope.local | {name.text: Value(variable, primes)})
    return scope


def _unknown_function(name: str, scope: Scope) -> InputError:
    built_in = (name for name in sorted(BUILT_IN_CALLABLES) if name.isalpha() and name not in GRAPH_FUNCTIONS)
    known = [*scope.symbols.functions, *scope.symbols.distributions, *scope.model.factors, *scope.outer, *built_in]
    remedy = did_you_mean(
        name, known, f"declare it with `function {name}(X)` or `dist {name}(X)`, or define it with `let`"
    )
    return InputError(f"unknown function {name!r}; {remedy}")
