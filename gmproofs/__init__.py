"""A symbolic proof checker for probabilistic graphical models.

Each name is imported on first use, so that checking text never loads sympy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gmproofs.checkers import (
        check_dgm_factorization,
        check_exponential_family,
        check_global_markov,
        check_kl_loglik,
        check_marginalization,
        check_theorem,
        check_topic,
    )
    from gmproofs.errors import InputError, InternalError, OutOfReach
    from gmproofs.report.reports import Report
    from gmproofs.report.verdicts import Counterexample, Verdict
    from gmproofs.running import check
    from gmproofs.session import DGM, UGM, FactorGraph, Unconstrained
    from gmproofs.symbolic.exponential_family import ExponentialFamily
    from gmproofs.symbolic.expressions import (
        KL,
        Card,
        Delta,
        Entropy,
        Factor,
        Information,
        P,
        ProductOver,
        SumOver,
    )

__all__ = [
    "DGM", "KL", "UGM", "Card", "Counterexample", "Delta", "Entropy", "ExponentialFamily", "Factor",
    "FactorGraph", "Information", "InputError", "InternalError", "OutOfReach", "P", "ProductOver", "Report",
    "SumOver", "Unconstrained", "Verdict", "check", "check_dgm_factorization", "check_exponential_family",
    "check_global_markov", "check_kl_loglik", "check_marginalization", "check_theorem", "check_topic",
]  # fmt: skip

# Lightest first, since each is imported to see whether it has the name.
_HOMES = (
    "errors",
    "running",
    "report.verdicts",
    "report.reports",
    "session",
    "checkers",
    "symbolic.expressions",
    "symbolic.exponential_family",
)


def __getattr__(name: str) -> Any:
    for home in _HOMES if name in __all__ else ():
        if found := getattr(import_module(f"{__name__}.{home}"), name, None):
            globals()[name] = found
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
