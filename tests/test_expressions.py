import copy
import pickle

import pytest
import sympy as sp

import gmproofs as gm
from gmproofs import P, SumOver

a, b, c, t = sp.symbols("A B C t")
b1 = sp.Symbol("B'")
THROUGH_B = SumOver(P(c, given=b) * P(b, given=a), b)
EXPRESSIONS = [
    THROUGH_B,
    THROUGH_B.subs(c, b),
    THROUGH_B**2 / P(a, given=c, do=b) + 1,
    gm.Card(a) * gm.Entropy(a, given=b) - gm.Information(a, [b, c], distribution="q"),
    gm.Delta(b, b1) * gm.Factor("psi", a, b),
    gm.KL(P(a, given=b), P(a, distribution="q")),
    sp.log(SumOver(sp.exp(t * gm.Factor("T", a)) + 1, a)),
    gm.ProductOver(P(a), a) / P(sp.Eq(a, 1), b),
]


@pytest.mark.parametrize("expr", EXPRESSIONS, ids=str)
def test_an_expression_is_rebuilt_pickled_and_copied(expr):
    assert all(part.func(*part.args) == part for part in sp.preorder_traversal(expr) if part.args)
    assert pickle.loads(pickle.dumps(expr)) == copy.deepcopy(expr) == expr


@pytest.mark.parametrize("expr", EXPRESSIONS, ids=str)
@pytest.mark.parametrize("rewrite", [sp.simplify, sp.expand, sp.factor, sp.cancel])
def test_sympy_rewrites_keep_the_value(expr, rewrite):
    rewritten = rewrite(expr)
    assert rewritten.free_symbols == expr.free_symbols
    assert sp.simplify(sp.expand(rewritten) - sp.expand(expr)) == 0


def test_free_symbols():
    assert THROUGH_B.free_symbols == {a, c}
    assert P(sp.Eq(a, 1), given=b).free_symbols == {b}
    assert (gm.Entropy(a) * gm.Card(b)).free_symbols == set()


def test_only_the_sides_of_the_bar_have_an_order():
    assert P(a, b) == P([b, a]) == P("A", "B") != P(a, given=b) != P(b, given=a)


def test_substitution_never_captures():
    renamed = THROUGH_B.subs(c, b)
    assert str(renamed) == "sum[B'] p(B' | A)*p(B | B')" and renamed.free_symbols == {a, b}
    assert THROUGH_B.subs({c: b}, simultaneous=True) == THROUGH_B.xreplace({c: b}) == renamed
    assert THROUGH_B.subs(c, sp.Symbol("b")).bound_symbols == renamed.bound_symbols
    assert THROUGH_B.subs(b, a) == THROUGH_B
    assert THROUGH_B.subs(P(c, given=b), 1) == THROUGH_B


@pytest.mark.parametrize("simultaneous", [False, True])
def test_a_number_put_for_a_value_is_a_state_of_its_variable(simultaneous):
    at = P(a, given=b).subs({a: 1, b: 0}, simultaneous=simultaneous)
    assert at == P(sp.Eq(a, 1), given=sp.Eq(b, 0))


def test_a_derivative_passes_under_a_sum():
    f = gm.Factor("f", a)
    assert SumOver(sp.exp(t * f), a).diff(t) == SumOver(f * sp.exp(t * f), a)
    assert (t * THROUGH_B).diff(t) == THROUGH_B


def test_printing_brackets_a_sum_inside_a_product():
    assert str(-P(a) * THROUGH_B) == "-p(A)*(sum[B] p(B | A)*p(C | B))"
    assert str(P(sp.Eq(a, 1), given=c, do=b)) == "p(A = 1 | do(B), C)"
    assert sp.latex(SumOver(P(a) + t, a) ** 2) == r"\left(\sum_{A} \left(t + p\left(A\right)\right)\right)^{2}"
    assert sp.pretty(THROUGH_B, use_unicode=True).splitlines()[0] == "∑ p(B | A)⋅p(C | B)"


@pytest.mark.parametrize(
    "build",
    [
        lambda: P(a + b),
        lambda: P(1),
        lambda: P(sp.Eq(a, b)),
        lambda: SumOver(P(a), a, a),
        lambda: SumOver(P(a), sp.Eq(a, 1)),
        lambda: SumOver("1 / 0", a),
        lambda: gm.Delta(a),
        lambda: gm.Card(2),
        lambda: gm.KL(2 * P(a), P(a)),
    ],
)
def test_bad_arguments_are_refused(build):
    with pytest.raises(gm.InputError):
        build()
