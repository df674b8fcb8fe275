"""Pairs each marker with its display, and writes the theorem text."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from gmproofs.errors import InputError, Location
from gmproofs.language.documents.decoration import undecorated
from gmproofs.language.documents.displays import Display, scan
from gmproofs.language.documents.formulas import translated
from gmproofs.language.documents.macros import Macros
from gmproofs.language.documents.parts import Part, Piece, joined
from gmproofs.language.documents.rows import Claim, claims_in
from gmproofs.language.documents.signs import CONTINUING, LAYOUT, LOGIC, RELATIONS, ROW
from gmproofs.language.documents.tokens import Token, Unreadable, spelling, tokenize
from gmproofs.language.documents.vocabulary import Vocabulary
from gmproofs.language.source import Lines, Source

_MARKER = re.compile(r"(?:^|;)\s*(show|refute|assume|skip)\s*(?:#.*)?$", re.IGNORECASE)
_THEOREM = re.compile(r"(?:^|;)\s*theorem\b", re.IGNORECASE)
_BEFORE_COMMENT = re.compile(r'(?:"[^"]*"|[^%])*+')


class Skipped(NamedTuple):
    location: Location
    reason: str


class Document(NamedTuple):
    """`unmarked` has the lines of the claims that no marker asked for."""

    source: Source
    errors: list[InputError]
    skipped: list[Skipped]
    unmarked: frozenset[int]


@dataclass(frozen=True)
class _Translation(Source):
    """As a preamble, it lends its macros to the file that follows."""

    macros: Macros = field(default_factory=Macros)


class _Passage(NamedTuple):
    """A display and those that go on with its chain. `before` may hold the formula that it starts from."""

    marker: Piece | None
    displays: list[Display]
    before: Display | None

    def is_wanted(self, every_display: bool) -> bool:
        return self.marker.text != "skip" if self.marker else every_display


def read_document(
    file: str, text: str, folder: Path | None, markdown: bool, every_display: bool, preamble: Source | None
) -> Document:
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    macros = Macros(dict(preamble.macros.known) if isinstance(preamble, _Translation) else {})
    if markdown:
        from gmproofs.language.documents.markdown import markdown_tokens

        tokens = markdown_tokens(text)
    else:
        tokens = tokenize(text)
    writer = _Writer(Lines(file, text))
    shared = Vocabulary().extended(preamble) if preamble else Vocabulary()
    for number, block in enumerate(_blocks(scan(tokens, macros))):
        lines = "\n".join(entry.text for entry in block if isinstance(entry, Piece))
        vocabulary = shared.extended(Source.plain(file, lines, folder))
        shared = shared if number else vocabulary
        for entry in block:
            if isinstance(entry, Piece):
                writer.write([entry], is_copy=True)
            elif isinstance(entry, Unreadable):
                writer.report(entry, is_marked=True)
            elif entry.is_wanted(every_display):
                writer.write_passage(entry, vocabulary)
    source = _Translation(file, "".join(writer.texts), writer.locate, folder, macros)
    return Document(source, writer.errors, writer.skipped, frozenset(writer.unmarked))


def _blocks(events: Iterable[Token | Display | Unreadable]) -> list[list[Piece | _Passage | Unreadable]]:
    """What comes before the first theorem, then each theorem."""
    blocks: list[list[Piece | _Passage | Unreadable]] = [[]]
    marker: Piece | None = None
    passage: _Passage | None = None

    def drop_marker() -> None:
        if marker:
            message = f"no displayed formula follows this '{marker.text}'; put one next, or the claim on this line"
            blocks[-1].append(Unreadable(message, marker.at))

    for event in events:
        if isinstance(event, Unreadable):
            blocks[-1].append(event)
        elif isinstance(event, Token):
            line = _BEFORE_COMMENT.findall(event.text[1:])[0]
            found = _MARKER.search(line)
            if found or _THEOREM.search(line):
                drop_marker()
                marker = Piece(found[1].lower(), event.at + found.start(1)) if found else None
            if _THEOREM.search(line):
                blocks.append([])
                passage = None
            blocks[-1].append(Piece(line[: found.start()] if found else line, event.at))
        elif (display := _plain(event)).tokens:
            if passage and not marker and _opening(display) in CONTINUING - LOGIC - {"-"}:
                passage.displays.append(display)
            else:
                passage = _Passage(marker, [display], passage.displays[-1] if passage else None)
                blocks[-1].append(passage)
                marker = None
    drop_marker()
    return blocks


def _plain(display: Display) -> Display:
    """Without decoration. One that only defines macros is left with no tokens."""
    if isinstance(display.tokens, Unreadable):
        return display
    try:
        return display._replace(tokens=undecorated(display.tokens))
    except Unreadable as error:
        return display._replace(tokens=error, opening=spelling(display.tokens[1:3]).lstrip("&")[:1])


def _opening(display: Display) -> str:
    if isinstance(display.tokens, Unreadable):
        return display.opening
    return next((token.text for token in display.tokens if token.text not in LAYOUT), "")


def _claims(displays: list[Display], vocabulary: Vocabulary) -> list[Claim]:
    tokens: list[Token] = []
    for display in displays:
        if isinstance(display.tokens, Unreadable):
            raise display.tokens
        tokens += *display.tokens, Token(ROW, display.at)
    return claims_in(tokens, vocabulary)


def _statement(claim: Claim, passage: _Passage, vocabulary: Vocabulary) -> Part:
    first = claim.tokens[0]
    if first.text in RELATIONS:
        earlier: list[Claim] = []
        with suppress(Unreadable):
            earlier = _claims([passage.before] if passage.before else [], vocabulary)
        if not earlier or "_||_" in earlier[-1].relations:
            raise Unreadable("this goes on from no formula that could be read; write its left side", first.at)
        claim.tokens[:0] = earlier[-1].last_formula()
    statement = translated(claim.tokens, vocabulary)
    if not claim.relations and first.text not in ("(", "not"):
        raise Unreadable("this formula claims nothing; a claim has =, <=, \\propto or \\perp", first.at)
    for before, token in pairwise(claim.last_formula()):
        if token.struck and before.text in ",|":
            raise Unreadable("it is unclear whether this still counts; add the step without it", token.at)
    return statement


@dataclass
class _Writer:
    lines: Lines
    texts: list[str] = field(default_factory=list)
    errors: list[InputError] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    unmarked: set[int] = field(default_factory=set)
    _starts: list[int] = field(default_factory=lambda: [0])
    _places: list[tuple[int, int]] = field(default_factory=list)  # where, and how much of it is a copy

    def write(self, pieces: Iterable[Piece], is_copy: bool = False) -> None:
        listed = [piece for piece in pieces if piece.text]
        for text, at in [*listed[:-1], *(Piece(last.text + "\n", last.at) for last in listed[-1:])]:
            self.texts.append(text)
            self._starts.append(self._starts[-1] + len(text))
            self._places.append((at, len(text) * is_copy))

    def locate(self, offset: int) -> Location:
        if not self._places:
            return self.lines.locate(0)
        number = min(bisect_right(self._starts, offset), len(self._places)) - 1
        at, copied = self._places[number]
        return self.lines.locate(at + min(offset - self._starts[number], copied))

    def report(self, problem: Unreadable, is_marked: bool) -> None:
        if is_marked:
            self.errors.append(InputError(problem.message, self.lines.locate(problem.at)))
        else:
            self.skipped.append(Skipped(self.lines.locate(problem.at), problem.message))

    def write_passage(self, passage: _Passage, vocabulary: Vocabulary) -> None:
        """Each claim is a statement of its own, but to refute a display is to refute them together."""
        goal, at = passage.marker or ("show", passage.displays[0].at)
        statements = list(self._statements(passage, vocabulary))
        if goal == "refute" and len(statements) > 1:
            pieces = [piece for statement in statements for piece in (" and ", "(", statement, ")")]
            statements = [None if None in statements else joined("factor", at, *filter(None, pieces[1:]))]
        for number, statement in enumerate(statements):
            if statement:
                at = statement.at if number else at
                self.write([Piece(goal + " ", at), *statement.pieces])
                if not passage.marker:
                    places = [at, *(piece.at for piece in statement.pieces)]
                    first, last = (self.lines.locate(end(places)).line for end in (min, max))
                    self.unmarked.update(range(first, last + 1))

    def _statements(self, passage: _Passage, vocabulary: Vocabulary) -> Iterator[Part | None]:
        """None stands for one that cannot be read."""
        try:
            claims = _claims(passage.displays, vocabulary)
            if not claims:
                raise Unreadable("this display has only text; mark a formula", passage.displays[0].at)
        except Unreadable as problem:
            self.report(problem, bool(passage.marker))
            return
        for claim in claims:
            try:
                yield _statement(claim, passage, vocabulary)
            except Unreadable as problem:
                self.report(problem, bool(passage.marker))
                yield None
