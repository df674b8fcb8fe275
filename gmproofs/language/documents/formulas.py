"""From the undecorated tokens of one claim to `.gm` text with the same meaning."""

import re

from gmproofs.language.documents import signs
from gmproofs.language.documents.names import Names
from gmproofs.language.documents.parts import Part, Piece, joined
from gmproofs.language.documents.reach import with_reach
from gmproofs.language.documents.tokens import (
    DIRECTIVE,
    Stream,
    Token,
    Tokens,
    Unreadable,
    spelling,
    split,
    with_depths,
)
from gmproofs.language.documents.vocabulary import Vocabulary

_SIGNS = {*signs.CONTINUING, *signs.SEPARATORS, "&", "->", "<-", "<->", "..", "...", "forall", "exists"}
_ALL_STATES = re.compile(r"(?i:val|vals|dom|supp|range)\(\w\S*\)|Omega(_\S+)?")
_REMEDIES = {
    "\\approx": "only exact relations are checked",
    "\\begin{cases}": "write each case as a claim of its own",
}


def translated(claim: Tokens, vocabulary: Vocabulary) -> Part:
    return _Translator(vocabulary).formula(claim)


class _Translator:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.names = Names(vocabulary, self.formula)

    def formula(self, tokens: Tokens) -> Part:
        stream = Stream(self.names.words(tokens))
        parts: list[Part] = []
        while stream.peek():
            part = self._part(stream)
            if parts and part.kind == "number" and parts[-1].kind in ("factor", "number", "implied"):
                parts.append(joined("sign", part.at, "*"))
            if parts and parts[-1].kind == "number" and re.fullmatch(r"\(\(\d+\)/\(\d+\)\)", part.text):
                raise Unreadable("this could be a mixed number or a product; use \\cdot or +", part.at)
            parts.append(part)
        return with_reach(_with_ellipses(parts), self.vocabulary)

    def _part(self, stream: Stream) -> Part:
        ahead = stream.ahead(3)
        token = stream.take()
        text, at = token.text, token.at
        if text.startswith(DIRECTIVE):
            return Part("sign", (Piece(text[1:].strip() + "\n", at),))
        if text == "|" and len(ahead) == 3 and ahead[1].text.isupper() and ahead[2].text == "|":
            return self._scripted(joined("factor", at, "card(", stream.take().text, ")"), stream, skip=1)
        if text in signs.BINDERS or text in ("\\iint", "\\iiint"):
            return self._binder(token, stream)
        if text in signs.FUNCTIONS:
            if stream.takes("_") and spelling(stream.argument()) != "e":
                raise Unreadable("logarithms are natural here, in H, I and KL too; drop the base", at)
            return joined("function", at, text)
        if text in _SIGNS and not token.font:
            return self._sign(token, stream)
        if text == "\\nabla" and stream.takes("_"):
            return self._derivative(at, [self.formula(stream.argument())], [])
        factor = self._factor(token, stream)
        return factor if factor.kind == "prefix" else self._scripted(factor, stream)

    def _sign(self, token: Token, stream: Stream) -> Part:
        if token.text == "propto" and stream.takes("_"):
            return joined("sign", token.at, "propto[", self.formula(stream.argument()), "]")
        if stream.takes("_", "^") and (token.text != "_||_" or spelling(stream.argument()).lower() != "p"):
            raise Unreadable("the script on this sign may change its meaning; remove it", token.at)
        return joined("sign", token.at, token.text)

    def _factor(self, token: Token, stream: Stream) -> Part:
        text, at = token.text, token.at
        if text in ("(", "[", "\\{"):
            inside = self.formula(stream.bracketed())
            opening, closing = "{}" if text == "\\{" else "()"
            return joined("factor", at, opening, inside, closing)
        if text == "\\frac":
            return self._fraction(at, stream.argument(), stream.argument())
        if text == "\\sqrt":
            return joined("factor", at, "sqrt(", self._argument(stream), ")")
        if text == "\\root":
            degree = self._argument(stream)
            return joined("implied", at, "((", self._argument(stream), ")^(1/(", degree, ")))")
        if text == "\\binom":
            n, k = self._argument(stream), self._argument(stream)
            below = "(factorial(", k, ") factorial((", n, ") - (", k, ")))"
            return joined("implied", at, "(factorial(", n, ")/", *below, ")")
        if re.fullmatch(r"[0-9.]*[0-9]", text) and not token.font:
            return joined("number", at, text)
        if text in ("oo", "{}"):
            return joined("factor", at, text)
        if text[0].isalnum() or token.font == signs.PROSE:
            return self.names.read(token, stream)
        if text.startswith("\\") and text != "\\}":
            remedy = _REMEDIES.get(text, "if it is your own, define it in this file with \\newcommand")
            raise Unreadable(f"{text} has no meaning here; {remedy}", at)
        raise Unreadable(f"'{text}' is out of place; check the brackets and scripts around it", at)

    def _argument(self, stream: Stream) -> Part:
        return self.formula(stream.argument())

    def _scripted(self, base: Part, stream: Stream, skip: int = 0) -> Part:
        for _ in range(skip):
            stream.take()
        if stream.takes("^"):
            base = joined(
                "factor" if base.kind == "number" else base.kind, base.at, base, "^(", self._argument(stream), ")"
            )
        if stream.takes("!"):
            base = joined("factor", base.at, "factorial(", base, ")")
        return base

    def _fraction(self, at: int, above: Tokens, below: Tokens) -> Part:
        above, below = self.names.words(above), self.names.words(below)
        mark = below[0].text if len(below) > 1 else ""
        if mark not in ("d", "\\partial") or not above or above[0].text != mark:
            return joined("implied", at, "((", self.formula(above), ")/(", self.formula(below), "))")
        by: list[Part] = []
        for factor in split(below[1:], mark):
            power = re.search(r"\^\{([1-9])\}$", spelling(factor))
            by += [self.formula(factor[:-4] if power else factor)] * (int(power[1]) if power else 1)
        order = re.match(r"\^\{(\d)\}", spelling(above[1:5]))
        if len(by) != (int(order[1]) if order else 1):
            raise Unreadable("the orders above and below this derivative differ; mend them", at)
        return self._derivative(at, by, above[5 if order else 1 :])

    def _derivative(self, at: int, by: list[Part], body: Tokens) -> Part:
        opening = joined("prefix", at, "diff(" * len(by))
        closing = joined("factor", at, *(piece for real in by for piece in (", ", real, ")")))
        if not body:
            return opening._replace(closing=closing.pieces)
        return joined("implied", at, opening, self.formula(body), closing)

    def _binder(self, token: Token, stream: Stream) -> Part:
        scripts: dict[str, list[Token]] = {}
        while stream.peek() in {"_", "^"} - set(scripts):
            mark = stream.take().text
            scripts[mark] = stream.argument()
        below, above = [part for part in scripts.get("_", ()) if part.text != "forall"], scripts.get("^")
        if token.text not in ("sum", "prod"):
            return self._integral(token.at, below, above)
        if not below:
            raise Unreadable("this does not say what it runs over; add a subscript", token.at)
        bounds = split(below, "<=")
        if above and len(sides := split(below, "=")) == 2:
            bounds = [sides[1], sides[0], above]
        elif above:
            raise Unreadable("this has an upper limit but no lower one; write it as i=1", token.at)
        if len(bounds) == 3:
            first, indices, last = self.formula(bounds[0]), split(bounds[1], ","), self.formula(bounds[2])
            ranges = [(", ", self.formula(index), " = ", first, " .. ", last) for index in indices]
            over = joined("factor", token.at, *[piece for pieces in ranges for piece in pieces][1:])
        else:
            clauses = [self._without_states(clause) for clause in split(below, ",")]
            over = self.formula([part for clause in clauses for part in (token._replace(text=","), *clause)][1:])
        bound = re.split(r" (?:=|in|!=|<|>) ", over.text)[0]
        binder = joined("sum" if token.text == "sum" else "prod", token.at, token.text, "[", over, "]")
        return binder._replace(binds=frozenset(() if "_" in bound else re.findall(r"\w+", bound)))

    def _without_states(self, clause: list[Token]) -> list[Token]:
        """`x \\in \\mathcal{X}` is all the states of X."""
        sides = split(self.names.words(clause), "in")
        if len(sides) != 2 or not all(sides) or sides[0][0].text.lower() not in self.vocabulary.variables:
            return clause
        value, states = sides
        is_alphabet = states[0].font == "cal" and states[0].text.lower() == value[0].text.lower()
        is_whole = not any(not depth and token.text in signs.CONTINUING for token, depth in with_depths(states))
        return value if is_whole and (is_alphabet or _ALL_STATES.fullmatch(spelling(states))) else clause

    def _integral(self, at: int, below: list[Token], above: list[Token] | None) -> Part:
        """Its text is what a lone subscript names."""
        if below and above:
            limits = joined("factor", at, self.formula(below), " .. ", self.formula(above))
        elif spelling(below) == "R" and below[0].font:
            limits = joined("factor", at, "-oo .. oo")
        elif above:
            raise Unreadable("this integral has an upper limit but no lower one; add it", at)
        else:
            return joined("int", at, "", self.formula([token._replace(font="") for token in below]))
        return joined("int", at, "")._replace(closing=limits.pieces)


def _with_ellipses(parts: list[Part]) -> list[Part]:
    """Dots are read in a list of names, and between two sums."""
    done: list[Part] = []
    remaining = list(reversed(parts))
    while remaining:
        part = remaining.pop()
        if part.text != "...":
            done.append(part)
            continue
        for side in (done, remaining):
            if side and side[-1].text == ",":
                side.pop()
        ends = [side.pop() for side in (done, remaining) if side]
        if [end.kind for end in ends] == ["sum", "sum"]:
            first, last = ends[0].pieces[:-1], ends[1].pieces[2:]
            done.append(Part("sum", (*first, Piece(", ..., ", part.at), *last)))
        elif len(ends) == 2 and all(end.kind in ("factor", "number") and "(" not in end.text for end in ends):
            comma = joined("sign", part.at, ",")
            done += ends[0], comma, part, comma, ends[1]
        else:
            raise Unreadable("what these dots leave out would be a guess; write it with \\prod or \\sum", part.at)
    return done
