"""Names in LaTeX, with their fonts, accents, scripts and arguments."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from gmproofs.algebra.latex import GREEK
from gmproofs.algebra.printing import quoted
from gmproofs.language.documents import signs
from gmproofs.language.documents.parts import Part, joined
from gmproofs.language.documents.tokens import Stream, Token, Tokens, Unreadable, spelling, split, with_depths
from gmproofs.language.documents.vocabulary import NODE_FUNCTIONS, Vocabulary

_LONGEST_NAME = 40
_SYNONYMS = {"ln": "log", "Log": "log", "Pr": "p", "Prob": "p", "Pa": "pa", "PA": "pa", "DKL": "KL"}
_MEASURES = ("H", "I", "KL")


@dataclass
class _Name:
    stem: str
    at: int
    primes: str = ""
    subscript: list[Token] = field(default_factory=list)
    arguments: list[Token] | None = None


@dataclass
class Names:
    """Reads the names of one claim. `formula` translates what is inside their scripts and brackets."""

    vocabulary: Vocabulary
    formula: Callable[[Tokens], Part]
    _ignored: dict[tuple[str, ...], str] = field(default_factory=dict)

    def words(self, tokens: Tokens) -> list[Token]:
        """Joins digits into numbers, and letters that touch into the names that the theorem declares."""
        stream = Stream(tokens)
        words: list[Token] = []
        for token in stream:
            if token.text.isdigit() or (token.text == "." and stream.peek().isdigit()):
                while stream.peek().isdigit() or re.fullmatch(r"\.\d+", spelling(stream.ahead(2))):
                    token = token._replace(text=token.text + stream.take().text)
            elif len(token.text) == 1 and token.text.isalpha():
                token = self._word(token, stream)
            elif token.font == signs.TEXT and re.fullmatch("d.", token.text) and not self._knows(token.text):
                stream.push([token._replace(text=token.text[1])])  # \mathrm{dx}
                token = token._replace(text="d")
            is_synonym = token.text in _SYNONYMS and not self.vocabulary.declares(token.text)
            words.append(token._replace(text=_SYNONYMS[token.text]) if is_synonym else token)
        return words

    def _knows(self, word: str) -> bool:
        is_product = all(map(self.vocabulary.declares, word))
        return self.vocabulary.knows(word) or (not is_product and (word in NODE_FUNCTIONS or word in _SYNONYMS))

    def _word(self, first: Token, stream: Stream) -> Token:
        run = first.text
        for token in stream.ahead(_LONGEST_NAME) if stream.peek().isalnum() else ():
            if token.spaced or token.font != first.font or len(token.text) > 1 or not token.text.isalnum():
                break
            run += token.text
        length = next((length for length in range(len(run), 1, -1) if self._knows(run[:length])), 1)
        if length == 1 and len(run) > 3 and run.isalpha() and not any(map(self.vocabulary.declares, run[:2])):
            length = len(run)  # a misspelt name, better reported whole
        for _ in range(length - 1):
            stream.take()
        return first._replace(text=run[:length])

    def read(self, token: Token, stream: Stream) -> Part:
        name = self._scripted(token, stream)
        if token.text in ("1", "I") and token.font in ("bb", "bf") and (part := self._indicator(name, stream)):
            return part
        if name.stem == "E" and (token.font == "bb" or name.subscript or stream.peek() == "["):
            if token.font == "bb" or not self.vocabulary.declares("E"):
                return self._expectation(name, stream)
        definition = self.vocabulary.definitions.get(name.stem)
        is_applied = definition or name.stem in (*self.vocabulary.distributions, *_MEASURES, "D")
        if definition and definition.is_indexed and not name.subscript and stream.takes("["):
            name.subscript = stream.bracketed()
        if stream.takes("(") or (
            is_applied and stream.peek() in ("[", "\\{") and self._is_argument(name, stream) and stream.take()
        ):
            name.arguments = stream.bracketed()
        self._respell(name)
        self._drop_parameters(name)
        head = joined("factor", name.at, quoted(name.stem), self._subscript(name), name.primes)
        if name.arguments is None:
            return head
        return joined("factor", name.at, head, "(", self.formula(self._events(name, name.arguments)), ")")

    def _is_argument(self, name: _Name, stream: Stream) -> bool:
        definition = self.vocabulary.definitions.get(name.stem)
        return (
            not definition
            or definition.has_parameters
            or stream.ahead(2)[-1].text in self.vocabulary.distributions
            and spelling(stream.ahead(3)[2:]) == "]"
        )

    def _scripted(self, token: Token, stream: Stream) -> _Name:
        name, marks, power = _Name(token.text, token.at), token.font.split(), list[Token]()
        while True:
            if stream.takes("'", "''"):
                name.primes += stream.last.text
            elif not name.subscript and stream.takes("_"):
                name.subscript = self.words(stream.argument())
            elif not power and stream.peek() == "^":
                caret, above = stream.take(), stream.argument()
                if re.fullmatch("'+", spelling(above)):
                    name.primes += spelling(above)
                elif spelling(above) == "*":
                    marks.append("star")
                elif (
                    above
                    and [t.text for t, depth in with_depths(above) if not depth] == ["(", ")"]
                    and name.stem != "e"
                ):
                    if name.subscript or stream.peek() == "_":
                        raise Unreadable(
                            "a superscript in brackets may be an index or a power; use one subscript", caret.at
                        )
                    name.subscript = self.words(above[1:-1])
                else:
                    power = [caret, caret._replace(text="{"), *above, caret._replace(text="}")]
            else:
                break
        stream.push(power)
        for mark in marks:
            self._mark(name, mark)
        if not name.subscript and name.stem not in ("p", "P", "E", "H", "I", "KL", "d"):
            font = next((mark for mark in marks if mark in ("bf", "cal", "bb")), "")
            self._ignore((name.stem,), font, name.at, f"'{name.stem}' is in two fonts here, perhaps for two things")
        return name

    def _mark(self, name: _Name, mark: str) -> None:
        """`\\hat p` is `p_hat`, `phat` or `hat_p`. A font counts only if the theorem declares it so."""
        stem = name.stem
        spellings = f"{stem}_{mark}", stem + mark, f"{mark}_{stem}", mark + stem
        is_font = mark in (*signs.FONTS.values(), signs.PROSE)
        name.stem = next(filter(self.vocabulary.declares, spellings), stem if is_font else spellings[0])

    def _ignore(self, key: tuple[str, ...], detail: str, at: int, problem: str) -> None:
        """A detail is ignored only while it tells no two things apart."""
        if self._ignored.setdefault(key, detail) != detail:
            raise Unreadable(f"{problem}; write them alike, or declare a name for each", at)

    def _is_declared_whole(self, name: _Name) -> bool:
        return self.vocabulary.declares(f"{name.stem}_{spelling(name.subscript)}")

    def _respell(self, name: _Name) -> None:
        below, arguments = spelling(name.subscript), name.arguments or []
        if self._is_declared_whole(name):
            return
        if name.stem == "D" and below in ("", "KL") and (below or len(split(arguments, "||")) == 2):
            name.stem, name.subscript = "KL", []
        elif name.stem == "delta" and below and not self.vocabulary.declares("delta"):
            name.arguments = [*name.subscript, *[Token(",", name.at)] * bool(arguments), *arguments]
            name.subscript = []
        elif name.stem in NODE_FUNCTIONS and below and not arguments and not self.vocabulary.declares(name.stem):
            name.subscript, name.arguments = [], name.subscript
        elif (
            below and arguments and name.stem not in self.vocabulary.definitions and _echoes(name.subscript, arguments)
        ):
            name.subscript = []  # p_{X|Y}(x|y), psi_{12}(x_1, x_2)

    def _is_parameter(self, tokens: Tokens, name: _Name) -> bool:
        """A Greek letter that the theorem leaves out, or something that a macro's body already names."""
        outer = [token.text for token, depth in with_depths(tokens) if not depth and token.text not in "_^{}'"]
        if len(outer) != 1:
            return False
        if (definition := self.vocabulary.definitions.get(name.stem)) and not definition.has_parameters:
            if len(tokens) == 1 and outer[0] in definition.words & (
                self.vocabulary.distributions | self.vocabulary.reals
            ):
                return True
        return outer[0] in GREEK and outer[0] != "pi" and not self.vocabulary.declares(outer[0])

    def _drop_parameters(self, name: _Name) -> None:
        """`p_\\theta(x)`, `p(x; \\theta)` and `p(x | \\theta)` are `p(x)`, as long as there is one theta."""
        is_distribution = name.stem in self.vocabulary.distributions
        if not (is_distribution or name.stem in self.vocabulary.definitions) or self._is_declared_whole(name):
            return
        dropped: list[Tokens] = []
        if name.subscript and all(self._is_parameter(part, name) for part in split(name.subscript, ",")):
            dropped, name.subscript = [*split(name.subscript, ",")], []
        while name.arguments:
            marks = [n for n, (t, depth) in enumerate(with_depths(name.arguments)) if not depth and t.text in ",;|"]
            is_event = is_distribution and not any(name.arguments[n].text in ";|" for n in marks)
            last = name.arguments[marks[-1] + 1 if marks else 0 :]
            if is_event or not self._is_parameter(last, name):
                break
            dropped.append(last)
            name.arguments = name.arguments[: marks[-1]] if marks else None
        stem = "p" if name.stem == "P" else name.stem
        parameters = " ".join(sorted({"".join(t.text + t.font for t in tokens) for tokens in dropped}))
        problem = f"'{stem}' has different parameters here, so it may be two things"
        if parameters:
            self._ignore((stem, "parameters"), parameters, name.at, problem)
        if is_distribution:
            self._ignore((stem, "of", spelling(name.arguments or ()).lower()), parameters, name.at, problem)

    def _subscript(self, name: _Name) -> Part:
        below = spelling(name.subscript)
        if not below or (self._is_declared_whole(name) and below.isalnum()):
            return joined("factor", name.at, f"_{below}" * bool(below))
        tokens = self._index(name.subscript)
        definition = self.vocabulary.definitions.get(name.stem)
        if definition and definition.is_indexed:
            return joined("factor", name.at, "[", self.formula(tokens), "]")
        if len(tokens) == 1 and below.isalnum():
            return joined("factor", name.at, f"_{below}")
        return joined("factor", name.at, "_{", self.formula(tokens), "}")

    def _index(self, tokens: list[Token]) -> list[Token]:
        """Other ways to write `i, j`, `1:t`, `-i` and `pa(i)`."""
        comma = Token(",", tokens[0].at)
        if all(len(token.text) == 1 and token.text.isalpha() for token in tokens):
            return [part for token in tokens for part in (comma, token)][1:]
        ends = [end for end in split([t for t in tokens if t.text != ","], "...")]
        if len(ends) == 2 and len(split(tokens, ",")) <= 3 and len(ends[0]) == 1:
            return [*ends[0], comma._replace(text=":"), *ends[1]]
        others = {"->": ",", "..": ":", "not": "-"}
        if len(tokens) > 1 and not self.vocabulary.declares("pi"):
            others["pi"] = "pa"
        return [token._replace(text=others.get(token.text, token.text)) for token in tokens]

    def _events(self, name: _Name, arguments: list[Token]) -> list[Token]:
        """Between events `\\cap` means "and", where the language would intersect two sets of variables."""
        if name.stem not in (*self.vocabulary.distributions, "H", "I") or name.stem in self.vocabulary.reals:
            return arguments
        outer = [token.text for token, depth in with_depths(arguments) if not depth]
        if set(outer) & {"V", "\\{", *self.vocabulary.indices} - {
            v.upper() for v in self.vocabulary.variables - {i.lower() for i in self.vocabulary.indices}
        }:
            return arguments
        others = {"&": ",", "and": ",", signs.BREAK: ",", "||": "|"}
        events = []
        for token, depth in with_depths(arguments):
            if not depth and token.text == "+" and "=" not in outer:
                raise Unreadable("a sum or a union of events cannot be read; list variables with commas", token.at)
            events.append(
                token
                if depth
                else token._replace(text=others.get(token.text, token.text), font=token.font * (token.text != "and"))
            )
        return events

    def _expectation(self, name: _Name, stream: Stream) -> Part:
        under = [] if self._is_parameter(name.subscript, name) else name.subscript
        opening = joined("prefix", name.at, *(("E_{", self.formula(under), "}[") if under else ("E[",)))
        if stream.takes("[", "(", "\\{"):
            return joined("factor", name.at, opening, self.formula(stream.bracketed()), "]")
        return opening._replace(closing=joined("factor", name.at, "]").pieces)

    def _indicator(self, name: _Name, stream: Stream) -> Part | None:
        if name.stem == "I" and not name.subscript and len(split(stream.ahead(_LONGEST_NAME)[1:], ";")) > 1:
            return None
        condition = name.subscript or (stream.bracketed() if stream.takes("(", "[", "\\{") else [])
        if condition and condition[0].text in ("(", "[", "\\{") and name.subscript:
            condition = condition[1:-1]
        sides = split(condition, "=")
        if len(sides) != 2:
            raise Unreadable("an indicator is read only of an equation; write it as 1[x = y]", name.at)
        return joined("factor", name.at, "delta(", self.formula(sides[0]), ", ", self.formula(sides[1]), ")")


def _echoes(subscript: Tokens, arguments: Tokens) -> bool:
    """The subscript only repeats the arguments, or their subscripts."""

    def letters(tokens: Tokens) -> str:
        return re.sub(r"[^\w|]|_", "", spelling(tokens)).lower()

    inner = [token for token, depth in with_depths(arguments) if depth]
    return letters(subscript) in (letters(arguments), letters(inner))
