"""Shannon's inequalities as a linear program. HiGHS finds multipliers in floats; they are then made exact."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import accumulate, combinations
from typing import NamedTuple

from gmproofs.algebra.claims import Independent, Relation
from gmproofs.algebra.models import Setting
from gmproofs.deadline import seconds_left, tick
from gmproofs.errors import OutOfReach
from gmproofs.kernel.proofs import Proof
from gmproofs.kernel.shannon import Certificate, Form, shannon, signs, slack
from gmproofs.search.implications.statements import Numbering, Statement, bits, subsets

_REFINEMENTS = 4

Vector = Mapping[int, Fraction | int]  # the sum of vector[S] H(S), over masks S


class Constraint(NamedTuple):
    """`sign` times the slack of the proof's claim is `vector`, so that is never negative."""

    vector: Vector
    sign: int
    proof: Callable[[], Proof]


def information_vector(statement: Statement, sign: int = 1) -> Vector:
    a, b, c = statement
    vector: dict[int, int] = {}
    for mask, coefficient in ((a | c, sign), (b | c, sign), (a | b | c, -sign), (c, -sign)):
        vector[mask] = vector.get(mask, 0) + coefficient
    return {mask: coefficient for mask, coefficient in vector.items() if mask and coefficient}


def _vector(numbering: Numbering, form: Form, sign: int) -> Vector:
    return {numbering.mask(names): sign * coefficient for names, coefficient in form.items()}


def constraints_of(numbering: Numbering, proofs: Iterable[Proof]) -> list[Constraint]:
    def constraint(proof: Proof, sign: int) -> Constraint:
        return Constraint(_vector(numbering, slack(proof.setting, proof.claim), sign), sign, lambda: proof)

    return [constraint(proof, sign) for proof in proofs for sign in signs(proof.claim)]


@cache
def _elemental(everything: int) -> tuple[list[Statement], list[Vector]]:
    """Each H(i | the rest) and I(i; j | K). Every Shannon inequality is a sum of these."""
    statements = [(i, i, everything ^ i) for i in bits(everything)]
    for i, j in combinations(bits(everything), 2):
        statements += [(i, j, given) for given in subsets(everything ^ i ^ j)]
    return statements, list(map(information_vector, statements))


class ShannonProgram:
    """One column for each nonnegative quantity, and one row for each set of variables."""

    def __init__(self, setting: Setting, numbering: Numbering, constraints: Sequence[Constraint]) -> None:
        self._setting = setting
        self._numbering = numbering
        self._constraints = list(constraints)
        self._statements, vectors = _elemental(numbering.everything)
        self._columns = vectors + [constraint.vector for constraint in constraints]

    def prove(self, claim: Independent | Relation) -> Proof | None:
        form = slack(self._setting, claim)
        certificates = []
        for sign in signs(claim):
            certificate = self._certificate(_vector(self._numbering, form, sign))
            if certificate is None:
                return None
            certificates.append(certificate)
        return shannon(self._setting, claim, certificates)

    def _certificate(self, goal: Vector) -> Certificate | None:
        """Writes the goal as a sum of columns with small nonnegative multipliers."""
        multipliers = self._exact_multipliers(goal)
        if multipliers is None:
            return None
        informations, premises = {}, []
        for column, multiplier in sorted(multipliers.items()):
            if column < len(self._statements):
                informations[self._statements[column]] = multiplier
            else:
                _, sign, proof = self._constraints[column - len(self._statements)]
                premises.append((sign * multiplier, proof()))
        terms = ((m, self._numbering.claim(statement)) for statement, m in _chained(informations).items())
        return Certificate(tuple(terms), tuple(premises))

    def vanishing(self) -> list[Statement]:
        """The elemental quantities that seem to be 0: those that can take part in a sum that is 0."""
        count = len(self._statements)
        # Each gets a second column, capped at 1 and rewarded. Sums can be scaled, so every cap in reach is met.
        columns = self._columns[:count] + self._columns
        others = len(self._columns)
        costs, caps = [-1.0] * count + [0.0] * others, [1.0] * count + [float("inf")] * others
        solution = self._solve(columns, {}, costs, [0.0] * len(columns), caps) or []
        return [statement for statement, x in zip(self._statements, solution, strict=False) if x > 0.5]

    def _exact_multipliers(self, goal: Vector) -> dict[int, Fraction] | None:
        """Rounds the solver's answer, and solves again for whatever that leaves over, magnified."""
        multipliers: dict[int, Fraction] = {}
        count = len(self._columns)
        for _ in range(_REFINEMENTS):
            residue = self._residue(goal, multipliers)
            if not residue:
                return multipliers
            size = Fraction(max(map(abs, residue.values())))
            floors = [0.0] * count
            for column, multiplier in multipliers.items():
                floors[column] = -float(min(multiplier / size, Fraction(10**6)))
            target = {mask: value / size for mask, value in residue.items()}
            solution = self._solve(self._columns, target, [1.0] * count, floors, [float("inf")] * count)
            if solution is None:
                return None
            for column, x in enumerate(solution):
                if abs(x) > 1e-9:
                    step = Fraction(x).limit_denominator(10**5) * size
                    multipliers[column] = multipliers.get(column, 0) + step
            multipliers = {column: multiplier for column, multiplier in multipliers.items() if multiplier > 0}
        raise OutOfReach("the linear program's multipliers could not be made exact")

    def _residue(self, goal: Vector, multipliers: Mapping[int, Fraction]) -> Vector:
        residue = dict(goal)
        for column, multiplier in multipliers.items():
            for mask, coefficient in self._columns[column].items():
                residue[mask] = residue.get(mask, 0) - multiplier * coefficient
        return {mask: value for mask, value in residue.items() if value}

    def _solve(
        self, columns: Sequence[Vector], target: Vector, costs: list[float], low: list[float], high: list[float]
    ) -> list[float] | None:
        """The cheapest multipliers within their bounds that give the target; None if there are none."""
        import highspy

        program = highspy.HighsLp()
        program.num_col_, program.num_row_ = len(columns), self._numbering.everything + 1
        program.col_cost_, program.col_lower_, program.col_upper_ = costs, low, high
        program.row_lower_ = program.row_upper_ = [float(target.get(m, 0)) for m in range(program.num_row_)]
        program.a_matrix_.start_ = [0, *accumulate(map(len, columns))]
        program.a_matrix_.index_ = [mask for column in columns for mask in column]
        program.a_matrix_.value_ = [float(value) for column in columns for value in column.values()]
        solver = highspy.Highs()
        solver.setOptionValue("output_flag", False)
        solver.setOptionValue("presolve", "off")
        solver.setOptionValue("time_limit", max(seconds_left(), 0.0))
        solver.passModel(program)
        solver.run()
        tick()
        status = solver.getModelStatus()
        if status == highspy.HighsModelStatus.kOptimal:
            return list(solver.getSolution().col_value)
        # The costs are bounded below, so "unbounded or infeasible" means infeasible.
        if status in (highspy.HighsModelStatus.kInfeasible, highspy.HighsModelStatus.kUnboundedOrInfeasible):
            return None
        raise OutOfReach(f"the linear program stopped: {solver.modelStatusToString(status).lower()}")


def _chained(terms: dict[Statement, Fraction]) -> dict[Statement, Fraction]:
    """The same sum in fewer terms, by I(A; B | C) + I(A; D | B, C) = I(A; B, D | C)."""
    waiting = list(terms)
    for first in waiting:
        tick()
        for second in list(terms):
            if first != second and terms.get(first) == terms[second]:
                joined = _joined(first, second) or _joined(second, first)
                if joined and joined not in terms:
                    terms[joined] = terms.pop(first)
                    del terms[second]
                    waiting.append(joined)
                    break
    return terms


def _joined(first: Statement, second: Statement) -> Statement | None:
    left, right, c = first
    for a, b in ((left, right), (right, left)):
        if second[2] == b | c and a in second[:2]:
            return a, b | second[0] ^ second[1] ^ a, c
    return None
