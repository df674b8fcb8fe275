"""Pieces of `.gm` text that remember where in the author's file they came from."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

# An "implied" factor is in brackets that the author did not type. A "prefix" applies to the factor after it.
Kind = Literal["factor", "number", "implied", "sign", "function", "prefix", "sum", "prod", "int", "bound"]


class Piece(NamedTuple):
    text: str
    at: int


class Part(NamedTuple):
    """`binds`: the indices of a sum or product. `closing`: what ends a prefix, or the limits of an integral."""

    kind: Kind
    pieces: tuple[Piece, ...]
    binds: frozenset[str] = frozenset()
    closing: tuple[Piece, ...] = ()

    @property
    def at(self) -> int:
        return self.pieces[0].at

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    @property
    def mentions(self) -> set[str]:
        return set(re.findall(r"[^\W_]+", self.text)) - self.binds


def joined(kind: Kind, at: int, *contents: str | Part) -> Part:
    pieces: list[Piece] = []
    for content in contents:
        pieces += content.pieces if isinstance(content, Part) else [Piece(content, at)]
    return Part(kind, tuple(pieces))


def spaced(parts: Iterable[Part]) -> Part:
    pieces: list[Piece] = []
    for part in parts:
        pieces += Piece(" ", part.at), *part.pieces
    return Part("factor", tuple(pieces[1:]))
