"""A spreadsheet-like formula, as a tree."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from apps.tables.binding import as_text
from apps.workflows.sdk import Interpolated, UserError

_TOKEN = re.compile(
    r"""\s*(?:(?P<number>\d+(?:\.\d+)?|\.\d+)|\[(?P<column>(?:[^\]]|\]\])+)\]|(?P<text>"(?:[^"]|"")*"|'(?:[^']|'')*')
    |(?P<word>[^\W\d]\w*)|(?P<mark><=|>=|<>|!=|==|\S))""",
    re.VERBOSE,
)
_BINDING = {"or": 1, "and": 2, **dict.fromkeys(("=", "<>", "<", "<=", ">", ">="), 4), "&": 5}
_BINDING |= {"+": 6, "-": 6, "*": 7, "/": 7, "%": 7, "^": 9}
_WORDS = {"true": True, "false": False, "null": None}
MOST_TOKENS = 500


@dataclass(frozen=True)
class Constant:
    value: Any


@dataclass(frozen=True)
class Column:
    name: str


@dataclass(frozen=True)
class Call:
    name: str  # of a function or an operator
    arguments: tuple["Tree", ...]


Tree = Constant | Column | Call


def wrong(message: str, ko: str) -> UserError:
    return UserError(message, ko=ko, code="table.bad_formula", field="formula")


def parse(formula: Interpolated) -> Tree:
    parser = _Parser(formula)
    try:
        tree = parser.expression()
    except RecursionError:
        raise wrong("The formula is nested too deeply.", "수식이 너무 깊게 중첩되었습니다.") from None
    parser.expect("")
    return tree


class _Parser:
    def __init__(self, formula: Interpolated) -> None:
        values = iter(formula.values)

        def filled(text: str) -> str:
            return re.sub("\0", lambda _: as_text(next(values)), text)

        self.tokens: list[Constant | Column | str] = []
        source = "\0".join(piece.replace("\0", "") for piece in formula.pieces).strip().removeprefix("=")
        for token in _TOKEN.finditer(source):
            if token["number"]:
                self.tokens.append(Constant(Decimal(token["number"])))
            elif token["column"]:
                self.tokens.append(Column(filled(token["column"].replace("]]", "]"))))
            elif text := token["text"]:
                self.tokens.append(Constant(filled(text[1:-1].replace(text[0] * 2, text[0]))))
            elif token["mark"] == "\0":
                self.tokens.append(Constant(next(values)))
            else:
                self.tokens.append(token["word"] or {"==": "=", "!=": "<>"}.get(token["mark"], token["mark"]))
        if len(self.tokens) > MOST_TOKENS:
            raise wrong(
                "The formula is too long. Split it over several nodes.", "수식이 너무 깁니다. 여러 노드로 나누세요."
            )
        self.tokens = ["", *reversed(self.tokens)]

    @property
    def next(self) -> str | None:
        return self.tokens[-1].lower() if isinstance(self.tokens[-1], str) else None

    def expect(self, mark: str) -> None:
        if self.next != mark:
            raise self.unexpected()
        self.tokens.pop()

    def unexpected(self) -> UserError:
        token = self.tokens[-1]
        if token == "":
            return wrong(
                "The formula ends too early. Is a bracket open?", "수식이 중간에 끝났습니다. 괄호를 확인하세요."
            )
        shown = token if isinstance(token, str) else token.name if isinstance(token, Column) else token.value
        return wrong(
            f'The formula has “{shown}” where it cannot stand. Write a column as [name], and text as "text".',
            f'수식의 “{shown}” 위치가 올바르지 않습니다. 열은 [이름], 텍스트는 "텍스트"로 쓰세요.',
        )

    def expression(self, above: int = 0) -> Tree:
        tree = self.operand()
        while (operator := self.next) in _BINDING and _BINDING[operator] > above:
            self.tokens.pop()
            tree = Call(operator, (tree, self.expression(_BINDING[operator])))
        return tree

    def operand(self) -> Tree:
        if self.next is not None and self.next not in ("(", "-") and not self.next.isidentifier():
            raise self.unexpected()
        token = self.tokens.pop()
        if not isinstance(token, str):
            return token
        if token == "(":
            tree = self.expression()
            self.expect(")")
            return tree
        if token == "-":
            return Call("-", (Constant(0), self.expression(8)))
        word = token.lower()
        if word == "not":
            return Call(word, (self.expression(3),))
        if self.next != "(":
            return Constant(_WORDS[word]) if word in _WORDS else Column(token)
        self.tokens.pop()
        arguments: list[Tree] = []
        while self.next != ")":
            if arguments:
                self.expect(",")
            arguments.append(self.expression())
        self.tokens.pop()
        return Call(word, tuple(arguments))
