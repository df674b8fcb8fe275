"""Checks one theorem with the product, then holds each verdict against brute force."""

from typing import NamedTuple

import numpy as np

import gmproofs as gm

from .brute_force import BruteForce, Undecidable
from .trees import apply, theorem_text
from .worlds import counterexample_world, random_worlds

BATCH_SIZE = 12


class Judgement(NamedTuple):
    """`status` is a verdict, or "crash". `fault` says what is wrong with it.

    `finding` is brute force's own: "true" in every world tried, "false" in one, or "untested" if no world
    met the hypotheses at a defined point.
    """

    status: str
    finding: str = "untested"
    fault: str = ""
    seconds: float = 0


def judge(theorem, seed=0, timeout=5):
    # A `show` that is refuted is diagnosed too, which is slow, so most claims are asked as `refute`.
    source = theorem_text(theorem, "refute" if seed % 16 else "show")
    try:
        (verdict,) = gm.check(source, timeout=timeout).verdicts
        answer = verdict.as_json()
    except Exception as error:
        return Judgement("crash", fault=f"{type(error).__name__}: {error}")
    claims, verdicts = list(theorem.claims), list(answer["steps"])
    if len(claims) > 1:
        operator = next((claim.op for claim in claims if claim.op != "="), "=")
        claims.append(apply(operator, claims[0].parts[0], claims[-1].parts[1]))
        verdicts.append(answer["ends"])
    status = answer["verdict"]
    proved = [claim for claim, verdict in zip(claims, verdicts, strict=True) if verdict == "proved"]
    try:
        finding = tried(theorem, proved, seed)
        assert finding != "false", "proved, but false in some world"
        assert status != "proved" or proved == claims, "a chain is proved although a part of it is not"
        if status == "refuted":
            confirm_counterexample(theorem, claims[verdicts.index("refuted")], answer["counterexample"])
            finding = "false"
        elif status == "unknown":
            finding = tried(theorem, [claim for claim in claims if claim not in proved], seed)
    except Undecidable:
        finding = "untested"
    except AssertionError as error:
        return Judgement(status, fault=str(error).partition("\n")[0])
    return Judgement(status, finding, seconds=answer["seconds"])


def tried(theorem, claims, seed=0):
    """The finding on the claims together, in random worlds with one to four states for each variable."""
    rng, untested = np.random.default_rng(seed), set(claims)
    size = BATCH_SIZE * (8 if theorem.assumptions else 1)
    for most_states in (2, 3, 4, 4) if claims else ():
        brute = BruteForce(theorem, random_worlds(theorem, rng, size, min(most_states, 16 // len(theorem.variables))))
        admitted = brute.admitted()
        for claim in claims if admitted.any() else ():
            if (~brute.holds(claim) & admitted & ~brute.imprecise).any():
                return "false"
            if claim in untested and (admitted & brute.is_defined(claim)).any():
                untested.remove(claim)
    return "true" if claims and not untested else "untested"


def confirm_counterexample(theorem, claim, example):
    world, (variables, joint) = counterexample_world(theorem, example)
    brute = BruteForce(theorem, world)
    assert np.allclose(brute.marginal("p", variables), joint), "the counterexample's joint is not its model's"
    admitted, holds = brute.admitted()[0], brute.holds(claim)[0]
    if brute.imprecise[0]:
        raise Undecidable
    assert admitted, "the counterexample breaks a hypothesis"
    assert not holds, "the claim holds in its counterexample"
