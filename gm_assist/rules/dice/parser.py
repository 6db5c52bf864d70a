"""Recursive descent over one command, already in upper case and without spaces."""

import re

from gm_assist.messages import UserError
from gm_assist.rules.dice.expression import (
    COMPARISONS,
    LARGEST,
    Expression,
    Target,
    Throw,
    combine,
    throw,
)

DEEPEST = 20

_TOKEN = re.compile(r"[0-9]+|[KD][HL]|MAX|MIN|<[=>]|[>!]=|=[<=>]|.")
_OPERAND = re.compile(r"[0-9(]")


class Parser:
    def __init__(self, command: str, start: int = 0) -> None:
        self._command = command
        self._tokens: list[str] = _TOKEN.findall(command, start)[::-1]
        self._depth = 0

    def take(self, *choices: str) -> str:
        """The next token if it is one of these, or an empty string."""
        return self._tokens.pop() if self._tokens and self._tokens[-1] in choices else ""

    def has_ahead(self, token: str) -> bool:
        return token in self._tokens

    def expect(self, token: str) -> None:
        if not self.take(token):
            raise self.error()

    def finish(self) -> None:
        if self._tokens:
            raise self.error()

    def error(self) -> UserError:
        if not self._tokens:
            return UserError("dice.unfinished", command=self._command)
        return UserError("dice.unreadable", command=self._command, rest="".join(reversed(self._tokens)))

    def sum(self) -> Expression:
        left = self._product()
        while symbol := self.take("+", "-"):
            left = combine(symbol, left, self._product())
        return left

    def constant(self) -> int:
        return self._without_dice(self.sum())

    def modifier(self) -> int:
        return self.constant() if self._tokens[-1:] in (["+"], ["-"]) else 0

    def operand(self) -> int:
        return self._without_dice(self._term())

    def target(self) -> Target | None:
        """`>=?` stands for a target that the GM keeps back."""
        comparison = self.take(*COMPARISONS)
        return Target(comparison, self.constant()) if comparison and not self.take("?") else None

    def _product(self) -> Expression:
        left = self._signed()
        while symbol := self.take("*", "/"):
            right = self._signed()
            rounding = self.take("U", "C", "R", "F") if symbol == "/" else ""
            left = combine(symbol + rounding, left, right)
        return left

    def _signed(self) -> Expression:
        negative = False
        while sign := self.take("+", "-"):
            negative ^= sign == "-"
        value = self._dice()
        return combine("-", 0, value) if negative else value

    def _dice(self) -> Expression:
        if self.take("D"):
            return self._kept(throw(1, self.operand()))
        term = self._term()
        if not self.take("D"):
            return term
        return self._kept(throw(self._without_dice(term), self._operand_or(6)))

    def _kept(self, dice: Throw) -> Throw:
        if not (rule := self.take("KH", "KL", "DH", "DL", "MAX", "MIN")):
            return dice
        number = min(dice.number, max(0, 1 if rule.startswith("M") else self._operand_or(1)))
        keep = dice.number - number if rule.startswith("D") else number
        return dice._replace(keep=keep, highest=rule in ("KH", "DL", "MAX"))

    def _operand_or(self, default: int) -> int:
        return self.operand() if self._tokens and _OPERAND.match(self._tokens[-1]) else default

    def _term(self) -> Expression:
        if self.take("("):
            self._depth += 1
            if self._depth > DEEPEST:
                raise UserError("dice.too_deep", limit=DEEPEST)
            inner = self.sum()
            self.expect(")")
            self._depth -= 1
            return inner
        if not (self._tokens and _OPERAND.match(self._tokens[-1])):
            raise self.error()
        if (number := int(self._tokens.pop())) > LARGEST:
            raise UserError("dice.too_large", limit=LARGEST)
        return number

    def _without_dice(self, expression: Expression) -> int:
        if not isinstance(expression, int):
            raise UserError("dice.needs_number", command=self._command)
        return expression
