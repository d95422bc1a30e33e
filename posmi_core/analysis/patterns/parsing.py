"""From the text of a pattern, such as `[tag="DET"] []? [word=".*ing"]`, to its tree."""

from dataclasses import dataclass
from math import prod
from typing import Literal, TypeAlias

import regex

from posmi_core.corpus.builder import normalise
from posmi_core.support.errors import PosmiError, quote

ATTRIBUTES = ("word", "tag", "gold", "gloss", "morphemes", "affix")
OTHER_NAMES = {"label": "tag", "pos": "tag", "form": "word"}
LONGEST_PATTERN, DEEPEST, MOST_REPEATS = 1_000, 20, 100
MOST_REGEX_REPEATS = 10_000  # compiling writes them all out, and cannot be interrupted
LEXEME = regex.compile(
    r"""(?P<string>"(?:\\.|[^"\\])*"|“[^”]*”)|(?P<name>\w+)|%\w*|!=|<s>|</s>|\S"""
)


class PatternError(PosmiError):
    """A mistake in a pattern. The message ends with the pattern, and a mark under the place."""

    def __init__(self, pattern: str, place: int, cause: str) -> None:
        from rich.cells import cell_len

        self.place, self.cause = place, f"At character {place + 1} of the pattern: {cause}"
        shown = "".join(c if c.isprintable() else " " for c in pattern)
        self.pointer = f"{shown}\n{' ' * cell_len(shown[:place])}^"
        super().__init__(f"{self.cause}\n{self.pointer}")


@dataclass(frozen=True)
class Test:
    """`attribute="expression"`, where the regular expression must match the whole value."""

    attribute: str
    expression: "regex.Pattern[str]"
    literal: str  # the expression as it was typed
    place: int


@dataclass(frozen=True)
class Combination:
    """Conditions on one token. With no conditions, `all` is any token."""

    holding: Literal["all", "any", "none"]
    conditions: tuple["Condition", ...]


@dataclass(frozen=True)
class Edge:
    """`<s>` or `</s>`."""

    is_start: bool


@dataclass(frozen=True)
class Alternatives:
    sequences: tuple[tuple["Node", ...], ...]


@dataclass(frozen=True)
class Repeat:
    node: "Node"
    least: int
    most: int | None


Condition: TypeAlias = Test | Combination
Node: TypeAlias = Condition | Edge | Alternatives | Repeat


def parse(pattern: str) -> Alternatives:
    if len(pattern) > LONGEST_PATTERN:
        raise PosmiError(f"A pattern has at most {LONGEST_PATTERN:,} characters.")
    return _Parser(normalise(pattern)).whole()


class _Parser:
    """Recursive descent, with a method for each rule of the grammar."""

    def __init__(self, pattern: str) -> None:
        self._pattern, self._lexemes = pattern, list(LEXEME.finditer(pattern))
        self._at = self._depth = 0

    @property
    def _next(self) -> str:
        """The next lexeme, or the empty string at the end."""
        return self._lexemes[self._at][0] if self._at < len(self._lexemes) else ""

    @property
    def _place(self) -> int:
        return self._lexemes[self._at].start() if self._next else len(self._pattern)

    def _next_is(self, kind: str) -> bool:
        return bool(self._next) and self._lexemes[self._at].lastgroup == kind

    def _take(self, lexeme: str) -> bool:
        found = self._next == lexeme
        self._at += found
        return found

    def _error(self, cause: str, place: int | None = None) -> PatternError:
        return PatternError(self._pattern, self._place if place is None else place, cause)

    def _expected(self, wanted: str) -> PatternError:
        if self._next in ('"', "“"):
            return self._error("this quotation mark is never closed.")
        found = f"not {quote(self._next)}" if self._next else "but the pattern ends"
        return self._error(f"{wanted} should come here, {found}.")

    def _open_bracket(self) -> bool:
        if self._next == "(" and self._depth == DEEPEST:
            raise self._error("there are too many brackets within each other.")
        self._depth += (found := self._take("("))
        return found

    def _close_bracket(self) -> None:
        self._depth -= 1
        if not self._take(")"):
            raise self._expected("a closing )")

    def whole(self) -> Alternatives:
        tree = self._alternatives()
        if self._take("within") and not self._take("s"):  # which every match is anyway
            raise self._expected("s, for a sentence,")
        if self._next:
            raise self._error(f"nothing was opened for this {quote(self._next)} to close.")
        return tree

    def _alternatives(self) -> Alternatives:
        sequences = [self._sequence()]
        while self._take("|"):
            sequences.append(self._sequence())
        return Alternatives(tuple(sequences))

    def _sequence(self) -> tuple[Node, ...]:
        nodes = [self._repeated(self._element())]
        while self._next not in ("", "|", ")", "within"):
            nodes.append(self._repeated(self._element()))
        return tuple(nodes)

    def _element(self) -> Node:
        if self._next_is("string"):
            return self._value("word", self._place)
        if self._take("<s>") or self._take("</s>"):
            return Edge(self._lexemes[self._at - 1][0] == "<s>")
        if self._open_bracket():
            group = self._alternatives()
            self._close_bracket()
            return group
        if not self._take("["):
            raise self._expected('a token, such as "the" or [tag="NOUN"],')
        condition = Combination("all", ()) if self._next == "]" else self._any_of()
        if not self._take("]"):
            raise self._expected("&, | or a closing ]")
        return condition

    def _repeated(self, node: Node) -> Node:
        for sign, least, most in (("?", 0, 1), ("*", 0, None), ("+", 1, None)):
            if self._take(sign):
                return Repeat(node, least, most)
        place = self._place
        if not self._take("{"):
            return node
        least = most = 0 if self._next == "," else self._number()
        if self._take(","):
            most = None if self._next == "}" else self._number()
        if not self._take("}"):
            raise self._expected("a closing }")
        if most is not None and most < least:
            raise self._error("the smaller number comes first, as in {1,3}.", place)
        return Repeat(node, least, most)

    def _number(self) -> int:
        if not self._next.isdecimal():
            raise self._expected("a number")
        if (number := int(self._next)) > MOST_REPEATS:
            raise self._error(f"count up to {MOST_REPEATS} at most, or use * for any number.")
        self._at += 1
        return number

    def _any_of(self) -> Condition:
        conditions = [self._all_of()]
        while self._take("|"):
            conditions.append(self._all_of())
        return Combination("any", tuple(conditions))

    def _all_of(self) -> Condition:
        conditions = [self._condition()]
        while self._take("&"):
            conditions.append(self._condition())
        return Combination("all", tuple(conditions))

    def _condition(self) -> Condition:
        negated = False
        while self._take("!"):
            negated = not negated
        if self._open_bracket():
            condition = self._any_of()
            self._close_bracket()
        else:
            place, attribute = self._place, OTHER_NAMES.get(self._next.lower(), self._next.lower())
            if attribute not in ATTRIBUTES:
                raise self._expected(f"one of {', '.join(ATTRIBUTES)}")
            self._at += 1
            if self._take("!="):
                negated = not negated
            elif not self._take("="):
                raise self._expected("= or !=")
            condition = self._value(attribute, place)
        return Combination("none", (condition,)) if negated else condition

    def _value(self, attribute: str, attribute_place: int) -> Test:
        if not self._next_is("string"):
            raise self._expected('a value in double quotes, such as "NOUN",')
        place, literal = self._place + 1, self._next[1:-1]
        self._at += 1
        flags = self._next[1:] if self._next.startswith("%") else None
        if flags is not None:
            if not flags or set(flags) - {"c", "l"}:
                raise self._error("the flags are %c, for any letter case, and %l, for literally.")
            self._at += 1
        source = regex.escape(literal.replace('\\"', '"')) if "l" in (flags or "") else literal
        repeats = [int(count) for count in regex.findall(r"\{(\d+)", source)]
        if prod(filter(None, repeats)) > MOST_REGEX_REPEATS:
            raise self._error("this regular expression repeats too often.", place)
        try:
            expression = regex.compile(source, regex.IGNORECASE * ("c" in (flags or "")))
        except (regex.error, RecursionError) as error:
            cause = getattr(error, "msg", "it is nested too deeply")
            raise self._error(
                f"this is no regular expression ({cause}). Any letters are .* and a sign that "
                "stands for itself has a backslash before it.",
                place + (getattr(error, "pos", 0) or 0),
            ) from None
        return Test(attribute, expression, literal, attribute_place)
