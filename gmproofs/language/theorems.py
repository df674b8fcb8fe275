"""Theorems: read from text, and turned into settings and claims one instance at a time."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal, NamedTuple, cast

from gmproofs import limits
from gmproofs.algebra.claims import Chain, Claim, Fact
from gmproofs.algebra.formulas import Formula
from gmproofs.algebra.graph import Graph
from gmproofs.algebra.models import Setting
from gmproofs.errors import InputError, Location
from gmproofs.language.claims import derivation
from gmproofs.language.formulas import read
from gmproofs.language.indices import evaluate
from gmproofs.language.macros import macros_of
from gmproofs.language.models import declare_model
from gmproofs.language.parser import Parser
from gmproofs.language.scope import NOT_YET_BOUND, Context, DeclaredModel, Names, Scope, Symbols
from gmproofs.language.settings import declare_setting, symbols_of
from gmproofs.language.source import Source
from gmproofs.language.statements import (
    BUILT_IN_CALLABLES,
    GOALS,
    Block,
    Declaration,
    blocks_of,
    callables_of,
    finish,
    intended_word,
    parse_heading,
    parse_line,
)
from gmproofs.language.sweeps import Position, Reused, Sweep, levels_of
from gmproofs.language.syntax import Node
from gmproofs.language.things import describe
from gmproofs.language.tokens import MODEL_WORDS, Line, read_lines

_TOO_DEEP = "this is nested too deeply to write out; split it into smaller claims"


class NoInstance(InputError):
    pass


@dataclass(frozen=True, eq=False)
class Statement:
    """A `show` or `refute` line. `text` is its claim as written."""

    goal: Literal["show", "refute"]
    location: Location
    text: str
    syntax: Node


class _Hypotheses(NamedTuple):
    setting: Setting
    declared: DeclaredModel
    symbols: Symbols


class Instance:
    """One choice of the `for` variables."""

    __slots__ = ("_hypotheses", "_names", "_theorem", "position", "setting")

    def __init__(self, theorem: Theorem, position: Position, names: Names, hypotheses: _Hypotheses) -> None:
        self._theorem, self._names, self._hypotheses = theorem, names, hypotheses
        self.position, self.setting = position, hypotheses.setting

    def claim(self, statement: Statement) -> Claim | Chain:
        _, declared, symbols = self._hypotheses
        try:
            claim = derivation(statement.syntax, Scope(self._theorem.context, self._names, declared, symbols))
        except InputError as error:
            raise statement.syntax.blamed(error) from None
        except RecursionError:
            raise InputError(_TOO_DEEP, statement.location) from None
        return Fact(claim.holds, statement.text) if type(claim) is Fact else claim

    def describe(self) -> dict[str, str]:
        return {name: describe(self._names[name]) for name in self._theorem.variables}


class Theorem:
    """A block with the shared lines. `models` lets the theorems of a file share one large model."""

    def __init__(
        self,
        heading: tuple[str, str],
        location: Location,
        lines: Sequence[Declaration],
        states: int | None,
        models: dict[tuple[Line, ...], Reused[DeclaredModel]],
    ) -> None:
        (self.name, self.title), self.file, self.line = heading, location.file, location.line
        self._location, self._default_states = location, states
        self._lines: dict[str, list[Declaration]] = {}
        for line in lines:
            self._lines.setdefault(line.line.word, []).append(line)
        self.statements = [_statement(line) for line in lines if line.line.word in GOALS]
        self._model_lines = [line for line in lines if line.line.word in MODEL_WORDS]
        for line in self._model_lines:
            if (word := line.line.word) != (first := self._model_lines[0].line.word):
                raise line.line.tokens[0].error(
                    f"a theorem has one kind of model, and this one has `{first}` and `{word}`; keep one "
                    "(a graph declares its own variables)"
                )
        self._model = models.setdefault(tuple(line.line for line in self._model_lines), Reused())
        self._macros = macros_of(line.items for line in self._lines.get("let", ()))
        self._levels = levels_of([item for line in self._lines.get("for", ()) for item in line.items], self._macros)
        self.variables = [name for level in self._levels for name in level.names]
        self.context = Context([line.line for line in lines], self._declared_model, evaluate)

    @property
    def ranges(self) -> str:
        """The `for` lines, as written."""
        return "; ".join(line.line.text() for line in self._lines.get("for", ()))

    def range_of(self, variable: str) -> str:
        """How a `for` variable's range starts: the family, as "dags"; the name, as "V"; ".." for integers; or ""."""
        for level in self._levels:
            if level.names == [variable]:
                members = level.clause.parts[1]
                return ".." if members.kind == "range" else members.text if members.is_word else members.head
        return ""

    def instances(
        self, bindings: Mapping[str, Graph | str | int] | None = None, shard: tuple[int, int] = (0, 1)
    ) -> Iterator[Instance]:
        """`bindings` take the place of ranges. `shard=(k, n)` gives the k-th of n disjoint parts."""
        start = {**self._macros, **dict.fromkeys(self.variables, NOT_YET_BOUND)}
        reused, found = Reused[_Hypotheses](), False
        try:
            for position, names in Sweep(self._levels, self.context, bindings or {}, shard).run(start):
                found = True
                yield Instance(self, position, names, reused.get(names, self._hypotheses))
            whole = Sweep(self._levels, self.context, bindings or {}, (0, 1))
            if not found and shard[0] == 0 and (shard[1] == 1 or not any(whole.run(start))):
                place = self._levels[0].clause.token.location
                raise NoInstance("this `for` has no instance; widen its range or relax its `where`", place)
        except InputError as error:
            raise (error if error.location else InputError(error.message, self._location)) from None
        except RecursionError:
            raise InputError(_TOO_DEEP, self._location) from None

    def _declared_model(self, scope: Scope) -> DeclaredModel:
        return self._model.get(
            scope.outer, lambda names: declare_model(self._model_lines, Scope(self.context, names, declaring=True))
        )

    def _hypotheses(self, names: Names) -> _Hypotheses:
        scope = Scope(self.context, names)
        declared = scope.model
        return _Hypotheses(declare_setting(self._lines, scope, self._default_states), declared, scope.symbols)


def _statement(line: Declaration) -> Statement:
    syntax = line.items[0]
    if line.clauses:
        syntax = Node("forall", syntax.token, (Node("list", syntax.token, line.clauses), syntax))
    goal = cast(Literal["show", "refute"], line.line.word)
    return Statement(goal, line.line.tokens[0].location, line.line.text(skip=1), syntax)


def read_theorems(
    source: Source, preamble: Source | None = None, states: int | None = None
) -> tuple[list[Theorem], list[InputError]]:
    """A bad claim costs only itself. Any other bad line costs the theorems that it belongs to."""
    if states is not None and not 1 <= states <= limits.STATES:
        raise InputError(f"a variable has from 1 to {limits.STATES:,} states; ask for a number in that range")
    shared, *blocks = blocks_of([*(read_lines(preamble) if preamble else ()), *read_lines(source)])
    reader = _FileReader(source, states)
    hypotheses = [line for line in shared.lines if intended_word(line) not in GOALS]
    if len(hypotheses) < len(shared.lines) or not blocks:
        reader.add(shared, [])
    for block in blocks:
        reader.add(block, hypotheses)
    return reader.theorems, list(reader.errors.values())


class _FileReader:
    def __init__(self, source: Source, states: int | None) -> None:
        self.theorems: list[Theorem] = []
        self.errors: dict[tuple[str, Location | None], InputError] = {}
        self._source, self._states = source, states
        self._parsed: dict[tuple[Line, frozenset[str]], Declaration | None] = {}
        self._models: dict[tuple[Line, ...], Reused[DeclaredModel]] = {}

    def add(self, block: Block, shared: list[Line]) -> None:
        lines = shared + block.lines
        callables = callables_of(lines)
        parsed = [self._parse(line, callables) for line in lines]
        failed = {intended_word(line) for line, done in zip(lines, parsed, strict=True) if not done}
        try:
            if block.heading:
                heading, place = parse_heading(block.heading), block.heading.tokens[0].location
            else:
                own = [line.tokens[0] for line in lines if line.tokens[0].source is self._source]
                heading = PurePath(self._source.file).stem, ""
                place = own[0].location if own else Location(self._source.file, 1, 1)
            if failed.issubset(GOALS):
                theorem = Theorem(heading, place, [line for line in parsed if line], self._states, self._models)
                if theorem.statements:
                    self.theorems.append(theorem)
                elif not failed:
                    whole = "theorem" if block.heading else "file"
                    raise InputError(f"this {whole} has no claim; add a `show` or `refute` line", place)
        except InputError as error:
            self._note(error)

    def _parse(self, line: Line, callables: frozenset[str]) -> Declaration | None:
        if (line, callables) not in self._parsed:
            self._parsed[line, callables] = None
            try:
                self._parsed[line, callables] = parse_line(line, callables)
            except InputError as error:
                self._note(error)
            except RecursionError:
                self._note(line.tokens[0].error(_TOO_DEEP))
        return self._parsed[line, callables]

    def _note(self, error: InputError) -> None:
        self.errors.setdefault((error.message, error.location), error)


def read_claim(text: str, setting: Setting, graph: Graph | None = None) -> Claim | Chain:
    """A claim about a ready-made setting. `graph` is what `model` names."""
    node, scope = _read_alone(text, setting, graph)
    with node:
        claim = derivation(node, scope)
    return Fact(claim.holds, text.strip()) if isinstance(claim, Fact) else claim


def read_formula(text: str, setting: Setting, graph: Graph | None = None) -> Formula:
    return read(*_read_alone(text, setting, graph)).formula


def _read_alone(text: str, setting: Setting, graph: Graph | None) -> tuple[Node, Scope]:
    lines = read_lines(Source.plain("<text>", text))
    if len(lines) != 1:
        place = lines[1].tokens[0].location if lines else Location("<text>", 1, 1)
        raise InputError("expected exactly one claim or formula; join several claims with `and`", place)
    declared, symbols = DeclaredModel(setting.model, graph), symbols_of(setting)
    names = [*symbols.functions, *symbols.distributions, *declared.factors]
    callables = {*BUILT_IN_CALLABLES, *names, *(name.partition("_")[0] + "_" for name in names if "_" in name)}
    parser = Parser(lines[0], 0, callables - {name + end for name in setting.reals for end in ("", "[")})
    node = parser.claim()
    finish(parser)
    return node, Scope(Context(lines, lambda _: declared, evaluate), {}, declared, symbols)
