"""The normal form of a formula: one rational function of atoms, for every finite state space.

It equals the formula for generic positive parameters. Those come arbitrarily close to any distribution with
zeros, and a formula is the limit of its values there wherever it is defined: an undefined conditional is
bounded, and an undefined logarithm grows more slowly than the factor 0 beside it shrinks. So equal normal
forms mean equal formulas wherever both are defined. Assumptions about p would break the argument,
so only bounds on reals are used.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import product
from math import prod

from gmproofs.algebra import formulas as f
from gmproofs.algebra.atoms import (
    NONNEGATIVE,
    POSITIVE,
    Atom,
    Event,
    Polynomial,
    alone,
    internal,
    state_of,
)
from gmproofs.algebra.claims import Relation
from gmproofs.algebra.formulas import Formula, Function, Sign, Value, Values
from gmproofs.algebra.models import Directed, Factored, Setting, Tabulated
from gmproofs.algebra.readback import read_back
from gmproofs.errors import OutOfReach
from gmproofs.kernel import numbers
from gmproofs.kernel.derivatives import derivative
from gmproofs.kernel.domains import require_slow_growth, requirements, sign_where_defined
from gmproofs.kernel.polynomials import ZeroDivisor, add, as_constant, constant, scale
from gmproofs.kernel.sums import Sums, delta, state_number, table

Names = Mapping[Value, Value]
_MOST_CASES = 4096


class NormalForm(Sums):
    """If `unroll` is set, sums over fixed states are written out, and each table's last entry is 1 - the rest."""

    def __init__(self, setting: Setting, unroll: bool = False) -> None:
        super().__init__(setting.states)
        self.setting, self.unroll = setting, unroll
        self._marginals: dict[tuple[str, Values, Values], Polynomial] = {}

    def read(self, *formulas: Formula) -> list[Polynomial]:
        """The sides of one relation, which is claimed only where their logs and roots are defined."""
        for claim in self.setting.assumptions:
            if isinstance(claim, Relation) and claim.operator != "=":
                gap = claim.gap
                if is_about_reals(gap) and not requirements(self.setting, gap):
                    self.bounds.append((self.of(gap, {}), NONNEGATIVE if "=" in claim.operator else POSITIVE))
        require_slow_growth(self.setting, *formulas)
        has_signed = self.setting.reals or any(function.sign is Sign.ANY for function in self.setting.functions)
        for risk in requirements(self.setting, *formulas) if has_signed else ():
            is_strict = risk.kind == "log"
            if not (risk.excusable or risk.bound) and (
                is_strict or (risk.kind == "root" and is_about_reals(risk.formula))
            ):
                self.bounds.append((self.of(risk.formula, {}), POSITIVE if is_strict else NONNEGATIVE))
        return [self.of(formula, {}) for formula in formulas]

    def of(self, formula: Formula, names: Names) -> Polynomial:
        def named(values: Iterable[Value]) -> Values:
            return tuple([self._named(value, names) for value in values])

        match formula:
            case f.Probability((value,), given, (), "p") if (parents := self._as_parents(value, given)) is not None:
                return self._table("p", named([value]), named(parents))
            case f.Probability(event, given, do, distribution):
                # Where it is defined, the values of one variable in the condition agree.
                given = tuple({value.variable: value for value in reversed(given)}.values())
                joint = self._marginal(distribution, named(event + given), named(do))
                condition = self._marginal(distribution, named(given), named(do)) if given else constant(1)
                return self.multiply([joint, self.power(condition, -1)]) if condition else {}
            case f.Number(number):
                return constant(number)
            case f.Apply(function, arguments):
                return _applied(function, named(arguments), sign_where_defined(self.setting, formula))
            case f.Mul(factors):
                return self.multiply([self.of(factor, names) for factor in factors])
            case f.Add(terms):
                return add(self.of(term, names) for term in terms)
            case f.Div(top, bottom):
                return self.multiply([self.of(top, names), self._inverse(bottom, names)])
            case f.Call("exp", f.Call("log", inner)) | f.Power(f.Call("sqrt", inner), f.TWO):
                return self.of(inner, names)
            case f.Entropy() | f.Information():
                self.bounds.append((self.of(formula.definition, names), NONNEGATIVE))
                return self.bounds[-1][0]
            case f.Notation():
                return self.of(formula.definition, names)
            case f.Sum():
                return self._nested_sums(formula, dict(names))
            case f.Product(values, body):
                bound, cases = self.cases(values)
                inside = self.multiply([self.of(body, {**names, **case}) for case in cases])
                return self.exp(self.total(self._log_of_positive(inside), bound)) if bound else inside
            case f.Power(base, exponent):
                raised, height = self.of(base, names), self.of(exponent, names)
                if (fixed := as_constant(height)) is not None:
                    return self.power(raised, fixed)
                return self.exp(self.multiply([height, self._log_of_positive(raised)]))
            case f.Call("log", argument):
                try:
                    return self.log(self.of(argument, names))
                except ZeroDivisor:  # undefined, so it counts only beside a factor 0
                    return {}
            case f.Call("exp", argument):
                return self.exp(self.of(argument, names))
            case f.Call("sqrt", argument):
                return self.power(self.of(argument, names), Fraction(1, 2))
            case f.Call(name, argument) if (fixed := as_constant(self.of(argument, names))) is not None:
                if isinstance(result := numbers.call(name, Fraction(fixed)), Fraction):
                    return constant(result)
            case f.Real(name):
                return alone(Atom("real", name, sign=sign_where_defined(self.setting, formula) and POSITIVE))
            case f.Constant("pi"):
                return alone(Atom("real", "", sign=POSITIVE))
            case f.Card(variable):
                self.bounds.append((add([self.card(variable), constant(-1)]), NONNEGATIVE))
                return self.card(variable)
            case f.StateOf(value):
                return state_number(*named([value]))
            case f.Delta(left, right):
                return delta(*named([left, right]))
            case f.Derivative():
                with suppress(ZeroDivisor):  # the rules may divide by 0 where a derivative exists
                    return self.of(derivative(formula), names)
        raise OutOfReach(f"the normal form has no rule for this {type(formula).__name__.lower()}")

    def _as_parents(self, value: Value, given: Values) -> list[Value] | None:
        """A node is a leaf among its ancestors, so p(x, parents) / p(parents) would cancel to its table."""
        if isinstance(model := self.setting.model, Directed):
            at, parents = {other.variable: other for other in given}, model.graph.parents[value.variable]
            if at.keys() == set(parents):
                return [at[parent] for parent in parents]
        return None

    def _nested_sums(self, formula: Formula, names: dict[Value, Value]) -> Polynomial:
        """Sums that nest with only plain factors between them are taken as one, so a recursion costs its length."""
        factors: list[Polynomial] = []
        over: list[Value] = []
        while True:
            if isinstance(formula, f.Sum):
                bound, cases = self.cases(formula.values)
                over += bound
                formula = formula.body
                if len(listed := list(cases)) > 1:
                    inside = add(self.of(formula, {**names, **case}) for case in listed)
                    break
                names |= listed[0]
            elif isinstance(formula, f.Mul) and formula.factors and not any(x.parts for x in formula.factors[:-1]):
                plain = [self.of(part, names) for part in formula.factors[:-1]]
                factors += plain
                formula = formula.factors[-1]
                if any(len(x) != 1 or any(exponent < 0 for _, exponent in next(iter(x))) for x in plain):
                    inside = self.of(formula, names)
                    break
            else:
                inside = self.of(formula, names)
                break
        return self.total(self.multiply([*factors, inside]), over)

    def _inverse(self, formula: Formula, names: Names) -> Polynomial:
        """Factor by factor, which spares multiplying out what would be factored again."""
        if isinstance(formula, f.Mul):
            return self.multiply([self._inverse(factor, names) for factor in formula.factors])
        return self.power(self.of(formula, names), -1)

    def _log_of_positive(self, polynomial: Polynomial) -> Polynomial:
        number, powers = self.factor(polynomial)
        if not (number and self.sign(polynomial) and all(map(self.is_nonzero, powers))):
            raise OutOfReach("the base of a power, or a factor of a product over states, may not be positive")
        return self.log(polynomial)

    def _named(self, value: Value, names: Names) -> Value:
        if self.states.get(value.variable) == 1:
            return internal(Value(value.variable, 0))
        return names.get(value) or internal(value)

    def cases(self, values: Values) -> tuple[list[Value], Iterator[Names]]:
        """Fresh names for the values that stay bound, and each way to give states to those written out."""
        counts = {v: k for v in values if (k := self.states.get(v.variable)) and (self.unroll or k == 1)}
        if prod(counts.values()) > _MOST_CASES:
            raise OutOfReach("a sum has too many terms to write out")
        fresh = {value: self.fresh(value.variable) for value in values if value not in counts}
        choices = [[(v, internal(Value(v.variable, state))) for state in range(k)] for v, k in counts.items()]
        return list(fresh.values()), (fresh | dict(case) for case in product(*choices))

    def _marginal(self, distribution: str, values: Values, do: Values) -> Polynomial:
        forced = {value.variable: value for value in do}
        if len(forced) < len(set(do)):
            raise OutOfReach("one variable is set to two values")
        chosen = dict(forced)
        agreements = [delta(v, chosen[v.variable]) for v in values if chosen.setdefault(v.variable, v) != v]
        event = tuple(sorted(value for value in chosen.values() if value.variable not in forced))
        key = distribution, event, tuple(sorted(forced.values()))
        if key not in self._marginals:
            self._marginals[key] = self._from_model(*key) if event else constant(1)
        return self.multiply([self._marginals[key], *agreements]) if agreements else self._marginals[key]

    def _from_model(self, distribution: str, event: Values, do: Values) -> Polynomial:
        match self.setting.model if distribution == "p" else None:
            case Directed(graph):
                # The tables of all other nodes sum to 1, leaves first.
                forced = {value.variable for value in do}
                nodes = graph.ancestry([value.variable for value in event], forced)
                return self._summed([graph.families[n] for n in nodes if n not in forced], nodes, event, do)
            case Factored(variables, factors):
                if ("", (), ()) not in self._marginals:
                    self._marginals["", (), ()] = self.power(self._summed(factors, variables, (), ()), -1)
                return self.multiply([self._summed(factors, variables, event, ()), self._marginals["", (), ()]])
            case Tabulated(rows):
                places = [(rows.variables.index(value.variable), state_of(value)) for value in event]
                if any(state is None for _, state in places):
                    raise OutOfReach("a table is read only at known states")
                mass = sum(entry for row, entry in rows.entries.items() if all(row[i] == k for i, k in places))
                return constant(Fraction(mass, rows.scale))
        if do:
            raise OutOfReach("do(...) needs the tables of a DAG")
        return self._table(distribution, event, ())

    def _summed(
        self,
        factors: Iterable[Function | tuple[str, ...]],
        variables: Iterable[str],
        event: Values,
        do: Values,
    ) -> Polynomial:
        """The product of potentials, or of the tables of (node, *parents), summed over the other variables."""
        known = {value.variable: value for value in event + do}
        bound, cases = self.cases(f.generic_values(v for v in variables if v not in known))
        terms = []
        for case in cases:
            at = known | {old.variable: new for old, new in case.items()}
            terms.append(
                self.multiply(
                    _applied(factor, tuple([at[v] for v in factor.variables]), POSITIVE)
                    if isinstance(factor, Function)
                    else self._table("p", (at[factor[0]],), tuple([at[v] for v in factor[1:]]))
                    for factor in factors
                )
            )
        if len(terms) == 1 == len(terms[0]):
            self.events.append(Event("factors", Atom("table", "p", event + do, event), tuple(bound), *terms[0]))
        return self.total(add(terms), bound)

    def _table(self, distribution: str, event: Values, given: Values) -> Polynomial:
        for place, value in enumerate(event):
            count = self.states.get(value.variable, 0)
            if (self.unroll or count == 1) and state_of(value) == count - 1:
                before, after = event[:place], event[place + 1 :]
                others = (internal(Value(value.variable, state)) for state in range(count - 1))
                rest = add(self._table(distribution, (*before, other, *after), given) for other in others)
                entry = add([self._table(distribution, before + after, given), scale(rest, -1)])
                self.bounds.append((entry, POSITIVE))
                return entry
        return {table(distribution, event, given): 1}


def _applied(function: Function, arguments: Values, sign: int) -> Polynomial:
    return alone(Atom("function", function.name, arguments, sign=sign and POSITIVE))


def is_about_reals(formula: Formula) -> bool:
    arithmetic = f.Real | f.Number | f.Constant | f.Add | f.Mul | f.Div | f.Power | f.Call
    return all(isinstance(part, arithmetic) for part in f.subformulas(formula))


def simplified(setting: Setting, formula: Formula) -> Formula:
    forms = NormalForm(setting)
    polynomial = forms.settled(*forms.read(formula))
    if any(atom.kind == "group" for monomial in polynomial for atom, _ in monomial):
        number, powers = forms.factor(polynomial)
        polynomial = {tuple(sorted(powers.items())): number} if number else {}
    return read_back(setting, polynomial)
