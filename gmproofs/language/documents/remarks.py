"""Takes the words and reasons out of a row. A remark that could change the claim is refused."""

import re

from gmproofs.language.documents.signs import BREAK, CONTINUING, LAYOUT, PROSE, RELATIONS, TAB, TEXT
from gmproofs.language.documents.tokens import CLOSING, Token, Tokens, Unreadable, spelling, with_depths
from gmproofs.language.documents.vocabulary import Vocabulary


def _opening_with(words: str) -> re.Pattern[str]:
    return re.compile(rf"\W*(?:{words})(?![a-z])", re.IGNORECASE)


_CONNECTIVE = _opening_with(r"(?:(?:and|so|hence|thus|therefore|then|similarly|likewise|while|but|that is|i\.e)\W*)+$")
_REASON = _opening_with("by|since|as|because|using|use|from|via|due|see")
_CONDITION = _opening_with(
    "if|iff|only|when|whenever|where|with|provided|unless|assum(?:e|ing)|suppose|let|given|for|forall|up to|"
    "subject|s\\.t|such|or|otherwise|except|in general|not|is|does"
)
# The claim is made for all values anyway, wherever it is defined.
_HARMLESS = re.compile(r"(?:.*(?:[pP]|Pr)\([^()]*\)(?:>|!=)0|[^=<>]*)[).,]*")
_ALL = _opening_with("forall|for(?: (?:all|each|every|any))?\\W*$|for (?:all|each|every|any) \\$?\\w\\b")
_NUMBER = re.compile(r"\([\d.*]+[a-z]?\)[.,]?|\(\\[a-z]+\)|\(?\\ref.*")


def without_remarks(row: Tokens, vocabulary: Vocabulary) -> list[Token]:
    kept: list[Token] = []
    before, marks = "", ""  # the last sign of the formula, and the layout since
    last_tab = max((position for position, token in enumerate(row) if token.text == TAB), default=-1)
    for position, (token, depth) in enumerate(with_depths(row)):
        if depth > 0 or token.text in CLOSING or (before in CONTINUING and token.font != PROSE):
            pass
        elif token.text in LAYOUT or token.text in ",.;":
            marks += token.text
        elif _is_connective(token, vocabulary):
            token = token._replace(text=BREAK, font="")
            kept.append(token)
            before = ""
            continue
        elif _is_words(token, row[position + 1 : position + 2], bool(before and marks), vocabulary):
            after = next((later.text for later in row[position + 1 : position + 9] if later.text not in LAYOUT), "")
            if before in CONTINUING or (not before and after in RELATIONS and not token.text.endswith(":")):
                kept.append(token)  # it stands where a formula must
                before = token.text
                continue
            if _CONDITION.match(token.text) or _REASON.match(token.text) or before:
                if after not in CONTINUING or _CONDITION.match(token.text):
                    _check_remark(row[position:], marks.count(TAB) > 1, vocabulary)
                    break
            continue
        elif (
            before
            and marks
            and token.text not in CONTINUING
            and position > last_tab
            and _is_aside(row[position:], marks)
        ):
            _check_remark(row[position:], marks.count(TAB) > 1, vocabulary)
            break
        kept.append(token)
        if token.text not in LAYOUT and (depth > 0 or token.text not in ",.;"):
            before, marks = token.text, ""
    return kept


def _is_connective(token: Token, vocabulary: Vocabulary) -> bool:
    is_text = token.font in (TEXT, PROSE) and not vocabulary.knows(token.text)
    return token.text == "\\therefore" or (is_text and bool(_CONNECTIVE.match(token.text)))


def _is_words(token: Token, following: Tokens, is_set_apart: bool, vocabulary: Vocabulary) -> bool:
    """Running text, as against a name such as `\\text{KL}`."""
    if token.font not in (TEXT, PROSE) or len(token.text) == 1 or vocabulary.knows(token.text):
        return False
    if token.font == PROSE or _CONDITION.match(token.text) or _REASON.match(token.text):
        return True
    return is_set_apart and spelling(following) not in ("(", "[", "_", "^")


def _is_aside(rest: Tokens, marks: str) -> bool:
    """Mathematics that is set apart at the end of a row, and is plainly no factor."""
    if marks.count(TAB) > 1 or rest[0].text in ("forall", "\\because", "\\ref"):
        return True
    if rest[0].text not in "([" or not marks.strip(","):
        return False
    outer = [token.text for token, depth in with_depths(rest) if not depth and token.text not in ",."]
    inside = [token for token, depth in with_depths(rest) if depth == 1]
    return len(outer) == 2 and (
        bool(_NUMBER.fullmatch(spelling(rest)))
        or any(token.font == PROSE or token.text in ("_||_", "\\because", *RELATIONS) for token in inside)
        or all(token.font == TEXT for token in inside)
    )


def _check_remark(remark: Tokens, is_in_margin: bool, vocabulary: Vocabulary) -> None:
    first, rest = remark[0], [token for token in remark[1:] if token.text not in LAYOUT]
    if _CONDITION.match(first.text):
        is_range = bool(rest) and rest[0].text in vocabulary.indices
        said = first.text.replace(" ", "") + spelling(rest)
        is_harmless = _HARMLESS.fullmatch(said) and (_ALL.match(first.text) or re.search("(?:>|!=)0", said))
        is_cited = first.text.startswith("(") or is_in_margin
        if not (
            is_harmless
            or (is_range and _ALL.match(first.text))
            or (is_cited and not re.match(r"\W*(?:if|when|only|up to|for)", first.text, re.I))
        ):
            raise Unreadable("this limits the claim; state it in a 'gm: assume', 'let' or 'for' line", first.at)
    elif first.font in (TEXT, PROSE) and not (is_in_margin or _REASON.match(first.text) or first.text[0] in "(["):
        if any(not depth and token.text in RELATIONS for token, depth in with_depths(rest)):
            raise Unreadable("these words stand between two formulas; put each on its own row", first.at)
