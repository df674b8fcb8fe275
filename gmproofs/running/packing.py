"""Pickling that survives formulas and proofs of any depth."""

import gc
import pickle
from typing import Any

_CONTAINERS = (tuple, list, dict, set, frozenset)


def pack(thing: object) -> bytes:
    try:
        return pickle.dumps([thing])
    except RecursionError:
        # Pickle does not descend into what it has already written, so the innermost parts go first.
        return pickle.dumps(_inside_out(thing))


def unpack(packed: bytes) -> Any:
    """Only for what this run's own workers packed."""
    return pickle.loads(packed)[-1]


def _inside_out(thing: object) -> list[object]:
    """All the parts of a thing, each before whatever holds it, and last the thing itself."""
    listed, seen = [], set()
    waiting = [(thing, False)]
    while waiting:
        part, is_finished = waiting.pop()
        if is_finished:
            listed.append(part)
        elif id(part) not in seen:
            seen.add(id(part))
            waiting.append((part, True))
            waiting += ((inner, False) for inner in gc.get_referents(part) if _is_data(inner))
    return listed


def _is_data(thing: object) -> bool:
    return isinstance(thing, _CONTAINERS) or type(thing).__module__.startswith("gmproofs.")
