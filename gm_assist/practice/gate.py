"""The cookies without which the practice board takes no post: a ticket, and an authenticated token."""

from dataclasses import dataclass, field
from http.cookies import SimpleCookie


@dataclass
class Gate:
    issue: int = 0  # of the consent ticket. Earlier ones are broken.
    codes: list[str] = field(default_factory=list)  # a token is its code's place here
    entered: set[str] = field(default_factory=set)

    @property
    def ticket(self) -> str:
        return f"MonaTicket={self.issue}; path=/"

    def has_agreed(self, cookies: str) -> bool:
        return _value(cookies, "MonaTicket") == str(self.issue)

    def is_broken(self, cookies: str) -> bool:
        return _value(cookies, "MonaTicket") not in ("", str(self.issue))

    def challenge(self, cookies: str) -> tuple[str, str] | None:
        """The code that the poster has yet to enter, and the cookie that it will make good."""
        held = _value(cookies, "edge-token")
        token = int(held) if held in map(str, range(len(self.codes))) else len(self.codes)
        if token == len(self.codes):
            self.codes.append(str(314_159 + token))
        return (
            None if self.codes[token] in self.entered else (self.codes[token], f"edge-token={token}; path=/")
        )

    def enter(self, code: str) -> bool:
        if code in self.codes:
            self.entered.add(code)
        return code in self.entered


def _value(cookies: str, name: str) -> str:
    cookie = SimpleCookie(cookies).get(name)
    return cookie.value if cookie else ""
