"""Seeded random theorems. Most look true, since only a proof can be unsound."""

import random
from fractions import Fraction
from itertools import combinations, pairwise, product

import networkx as nx

from . import rewrites
from .trees import Node, Theorem, apply, binder, free_values, generic, number, probability, walk

_RULES = (
    *[rewrites.probability_rule] * 4,
    *[rewrites.model_rule, rewrites.sum_rule, rewrites.arithmetic_rule, rewrites.information_rule] * 2,
    *[rewrites.detour] * 2,
)
_SIGNS = ("", ">= 0", "> 0")


def random_theorem(seed, basic=False):
    return drawn_theorem(random.Random(seed), basic)


def drawn_theorem(rng, basic=False):
    """`basic` keeps to Bayes' rule, marginalizing, and added or dropped conditions, under a graph."""
    maker = _Maker(rng, basic)
    maker.declare_model()
    if not basic:
        maker.declare_the_rest()
    maker.theorem.claims = maker.claims()
    return maker.without_unused()


class _Maker:
    def __init__(self, rng, basic):
        self.rng, self.basic = rng, basic
        kind = rng.choice(
            ["vars", "dag", "dag", "ugm"] + ([] if basic else ["vars", "dag", "vars", "factors", "table"])
        )
        self.theorem = Theorem(kind, tuple("ABCD"[: rng.choice([2, 3, 3, 3, 4, 4])]))

    def chance(self, share):
        return self.rng.random() < share

    def some(self, members, least=0, most=2):
        return tuple(self.rng.sample(list(members), min(self.rng.randint(least, most), len(members))))

    def edges(self, nodes):
        return tuple(pair for pair in combinations(self.rng.sample(nodes, len(nodes)), 2) if self.chance(0.5))

    def declare_model(self):
        t = self.theorem
        t.edges = self.edges(t.variables) if t.kind in ("dag", "ugm") else ()
        if t.kind == "dag" and not self.basic and self.chance(0.35):
            t.confounded = self.some(list(combinations(t.variables, 2)), 1, 2)
        elif t.kind == "ugm":
            graph = nx.Graph(t.edges)
            graph.add_nodes_from(t.variables)
            cliques = sorted(tuple(sorted(clique)) for clique in nx.find_cliques(graph))
            t.cliques = {f"psi:{n}": clique for n, clique in enumerate(cliques)}
        elif t.kind == "factors":
            scopes = [(variable, *self.some(t.variables[:n], 0, 2)) for n, variable in enumerate(t.variables)]
            t.cliques = {f"k{n}": scope for n, scope in enumerate(scopes)}
        elif t.kind == "table":
            rows = self.some(list(product(*(range(self.rng.randint(1, 3)) for _ in t.variables))), 1, 6)
            weights = [self.rng.randint(1, 2) for _ in rows]
            t.table = {row: Fraction(weight, sum(weights)) for row, weight in zip(rows, weights, strict=True)}
            t.states = {variable: max(row[n] for row in rows) + 1 for n, variable in enumerate(t.variables)}

    def declare_the_rest(self):
        t, rng = self.theorem, self.rng
        if t.kind != "table" and self.chance(0.3):
            t.states = {variable: rng.choice([1, 2, 2, 2, 3]) for variable in self.some(t.variables, 1, 4)}
        if self.chance(0.3):
            t.distributions["q"] = self.some(t.variables, 1, 3)
        if self.chance(0.4):
            t.functions["f"] = tuple(rng.choices(t.variables, k=rng.randint(1, 2))), rng.choice(_SIGNS)
        if self.chance(0.25):
            t.reals["t"] = rng.choice(_SIGNS)
        if self.chance(0.1):
            t.samples["s"] = rng.choice(t.variables)
        t.positive = t.kind != "table" and self.chance(0.15)
        if t.kind != "table" and self.chance(0.5 if t.kind == "vars" else 0.12):
            t.assumptions = tuple(self.assumption() for _ in range(rng.choice([1, 1, 2, 2, 3])))

    def without_unused(self):
        t = self.theorem
        nodes = [node for claim in t.claims + t.assumptions for node in walk(claim)]
        used = {node.name for node in nodes} | {tag for node in nodes for group in node.groups for _, tag in group}
        for names in (t.distributions, t.functions, t.reals, t.samples):
            for name in names.keys() - used:
                del names[name]
        return t

    def assumption(self):
        independence = self.independence()
        left, right, given = independence.groups
        equation = apply("=", probability(left, right + given), probability(left, given))
        others = [
            apply("not", independence),
            apply("or", independence, self.independence()),
            apply(self.rng.choice(["=", "=", "<="]), self.probability(), self.atom()),
            apply(">", self.atom(), number(0)),
            apply("=", Node("I", groups=independence.groups), number(0)),
            self.factorizes(),
        ]
        return self.rng.choice([*[independence] * 8, *[equation] * 2, *others])

    def independence(self):
        variables = generic(self.rng.sample(self.theorem.variables, len(self.theorem.variables)))
        if self.chance(0.1):
            return Node("indep", groups=(self.some(variables, 1), self.some(variables, 1), self.some(variables)))
        cut = 3 if len(variables) > 2 and self.chance(0.25) else 2
        return Node("indep", groups=(variables[:1], variables[1:cut], self.some(variables[cut:])))

    def factorizes(self):
        nodes = self.some(self.theorem.variables, 2, 4)
        edges = self.edges(nodes)
        return Node("factorizes", name=(nodes, edges, self.rng.choice(["->", "--"]))) if edges else self.independence()

    def value(self, name, avoid=(), fixed=True, variable=None):
        """Usually of a variable that `avoid` has no value of."""
        t, rng = self.theorem, self.rng
        may_repeat = not self.basic and self.chance(0.08)
        scope = [v for v in t.distributions.get(name, t.variables) if may_repeat or v not in dict(avoid)]
        if not (variable or scope):
            return None
        variable = variable or rng.choice(scope)
        tags = [""] if self.basic else [*[""] * 8, "'"]
        if fixed:
            tags += [*range(t.states.get(variable, 0)), *(s for s, of in t.samples.items() if of == variable)]
        value = variable, rng.choice(tags)
        return None if value in avoid else value

    def values(self, name, avoid=(), least=0):
        chosen = []
        for _ in range(self.rng.randint(least, 2)):
            chosen += filter(None, [self.value(name, [*avoid, *chosen])])
        return tuple(chosen)

    def probability(self, name=None):
        name = name or self.rng.choice(["p", "p", *self.theorem.distributions])
        event = self.values(name, least=1)
        given = self.values(name, event)
        acts = name == "p" and self.theorem.kind == "dag" and not self.basic and self.chance(0.3)
        return probability(event, given, dict(self.values(name, event + given)).items() if acts else (), name)

    def atom(self):
        t, rng = self.theorem, self.rng
        if self.basic or self.chance(0.55):
            return self.probability()
        variable = rng.choice(t.variables)
        scopes = {name: scope for name, (scope, _) in t.functions.items()} | t.cliques
        options = [
            number(rng.choice([0, 1, 2, -1, "1/2", 3])),
            Node("card", groups=(generic(variable),)),
            Node("delta", groups=(((variable, "'"), self.value("p", variable=variable)),)),
            *(Node("state", groups=(generic(variable),)) for variable in t.states if self.chance(0.5)),
            *[Node("real", name=name) for name in t.reals] * 3,
        ]
        for name in self.some(scopes, 1, 2):
            options += [Node("fn", groups=(tuple(self.value("p", variable=v) for v in scopes[name]),), name=name)] * 2
        return rng.choice(options)

    def information(self):
        left, right, given = self.independence().groups
        weight = self.probability()
        bound = [value for value in weight.groups[0] if value in free_values(weight)] or left
        reference = probability(weight.groups[0], self.values("p", weight.groups[0]))
        return self.rng.choice(
            [
                Node("H", groups=(self.some(left + right, 1), given)),
                Node("I", groups=(left, right, given)),
                binder("KL", bound, weight, reference),
                binder("E", bound, weight, self.formula(1)),
            ]
        )

    def formula(self, depth):
        rng = self.rng
        if depth == 0 or self.chance(0.25):
            return self.atom()
        ops = ["*", "*", "/", "sum", "sum"]
        if not self.basic:
            ops += [
                "*",
                "sum",
                "+",
                "-",
                "log",
                "exp",
                "sqrt",
                "^",
                "prod",
                "info",
                "info",
                *["diff"] * len(self.theorem.reals),
            ]
        op = rng.choice(ops)
        if op == "info":
            return self.information()
        inner = self.formula(depth - 1)
        if op in ("sum", "prod"):
            free = sorted(free_values(inner))
            return binder(
                op, self.some(free if free and self.chance(0.9) else generic(self.theorem.variables), 1), inner
            )
        if op == "^":
            return apply(op, inner, number(rng.choice([0, 2, 2, 3, -1, "1/2"])) if self.chance(0.7) else self.atom())
        if op in ("log", "sqrt") and inner.op in ("log", "num", "-") and self.chance(0.9):
            return inner
        if op == "diff":
            linear = apply("*", Node("real", name="t"), inner)
            return Node(op, (rng.choice([inner, linear, apply("exp", linear)]),), name="t")
        return apply(op, inner) if op in ("log", "exp", "sqrt") else apply(op, inner, self.formula(depth - 1))

    def rewritten(self, formula):
        for _ in range(self.rng.choice([1, 1, 2, 2, 3])):
            rules = [rewrites.probability_rule] if self.basic else self.rng.sample(_RULES, 5)
            for rule in rules:
                before, formula = formula, rewrites.changed(formula, self.rng, lambda node, rule=rule: rule(node, self))
                if formula != before:
                    break
        return rewrites.slipped(formula, self.rng) if not self.basic and self.chance(0.15) else formula

    def inequality(self):
        """A smaller and a larger formula, or so it seems."""
        rng, p, f, g = self.rng, self.probability(), self.formula(1), self.formula(1)
        event, given, do = p.groups
        bound = sorted(free_values(p) & {*event}) or generic(self.theorem.variables[:1])
        pairs = [
            (number(0), rng.choice([f, self.information(), apply("^", f, number(2))])),
            (self.information(), self.information()),
            (self.information(), apply("+", self.information(), self.information())),
            (Node("H", groups=(generic("A"), ())), apply("log", Node("card", groups=(generic("A"),)))),
            (rng.choice([p, apply("*", p, self.probability())]), number(1)),
            (probability(event + given, (), do, p.name), rng.choice([p, probability(event, (), do, p.name)])),
            (f, apply("+", f, g)),
            (apply("*", f, p), f),
            (apply("log", f), apply("-", f, number(1))),
            (binder("E", bound, p, apply("log", f)), apply("log", binder("E", bound, p, f))),
            (apply("^", binder("E", bound, p, f), number(2)), binder("E", bound, p, apply("^", f, number(2)))),
        ]
        smaller, larger = (self.rewritten(side) if self.chance(0.3) else side for side in rng.choice(pairs))
        strict = self.chance(0.15)
        return rng.choice(
            [apply("<" if strict else "<=", smaller, larger), apply(">" if strict else ">=", larger, smaller)]
        )

    def equation(self):
        start = self.formula(self.rng.choice([0, 1, 1, 2, 2] if self.basic else [0, 1, 2, 2, 3]))
        return apply("=", *self.rng.sample([start, self.rewritten(start)], 2))

    def proportion(self):
        p = self.probability()
        values = tuple(sorted(free_values(p) & {*p.groups[0]})) or generic("A")
        other = self.rng.choice(
            [probability(p.groups[0] + p.groups[1], (), p.groups[2], p.name), apply("*", p, self.atom())]
        )
        return Node("propto", (p, self.rewritten(other)), (values,))

    def consequence(self):
        """Something close to an assumption."""
        return rewrites.slipped(self.rng.choice(self.theorem.assumptions), self.rng)

    def simple_claim(self):
        makers = [*[self.equation] * 8, *[self.inequality] * 2, self.proportion, self.independence, self.factorizes]
        if self.theorem.assumptions:
            makers += [self.independence, self.consequence] * 3
        return self.rng.choice(makers)()

    def claims(self):
        if self.basic:
            return (self.equation(),)
        if self.chance(0.1):
            formulas = [self.formula(1)]
            for _ in range(self.rng.randint(2, 3)):
                formulas.append(self.rewritten(formulas[-1]))
            return tuple(apply("=", *pair) for pair in pairwise(formulas))
        if self.chance(0.1):
            a, b = self.simple_claim(), self.simple_claim()
            return (
                self.rng.choice(
                    [apply("not", a), apply("and", a, b), apply("or", a, b), apply("or", apply("not", a), b)]
                ),
            )
        return (self.simple_claim(),)
