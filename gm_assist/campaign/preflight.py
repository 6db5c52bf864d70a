"""A test post on a board that we have never met, and what came back of it."""

import re
import secrets
import time
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from string import ascii_letters

from gm_assist.boards.address import Address
from gm_assist.boards.exchange import Sent, Submission
from gm_assist.boards.limits import Limits
from gm_assist.campaign.home import Home
from gm_assist.campaign.profiles import Profile, family_of, profile_for, save_profile
from gm_assist.messages import Message, UserError, message
from gm_assist.thread.anchors import parse_anchor
from gm_assist.thread.anchors.sources import read_source
from gm_assist.thread.post import Post
from gm_assist.thread.text import fold

_GREETING = "書き込みテストです"
_AA = ("　　　 ／￣￣＼", "　　 ／　 ─ 　─＼", "　　|　 （●）（●）　ﾃｽﾄ ～ ①")
# The record's signs and words, in no form of its own, so that an audit of this thread passes the post by.
_SIGNS = ("※【見本】↓1　37＋21＝58 ≦ 70　《見本》 #key ▼", "成功／失敗／勝利／敗北　1～3　+10・-1")
_MISREAD = re.compile("文字化け|文字コード|UTF-?8|encoding|submit|\ufffd", re.IGNORECASE)
_LOOKS = (0, 1, 2, 4)  # seconds before each, outlasting a five-second cache
_LONGEST_WAIT = 120
_ADVISED = ("unreached", "authenticate", "cookie", "in_a_row", "word")


class PreflightError(UserError):
    exit_code = 1


@dataclass(frozen=True, slots=True)
class Probe:
    address: Address
    limits: Limits
    cursor: str
    key: str
    marker: str
    submission: Submission
    encoding: str
    untried: tuple[str, ...] = ()  # encodings, should the board misread this one


@dataclass(frozen=True, slots=True)
class Outcome:
    post: int
    trip: str | None
    family: str | None
    tag_survived: bool
    aa_survived: bool
    has_id: bool
    has_comma: bool
    has_dice: bool
    limits: Limits
    encoding: str | None  # in which Japanese arrived whole

    def suits(self, address: Address) -> bool:
        return bool(self.family or not address.speaks.has_trips) and self.tag_survived


def encodings(home: Home, address: Address) -> list[str]:
    """To be tried in turn, starting with what worked last time."""
    known = profile_for(home, address).encoding
    return sorted([address.speaks.encoding, *address.speaks.other_encodings], key=lambda each: each != known)


def prepare(home: Home, address: Address, encoding: str) -> Probe:
    """Reads the thread and the board's limits. Nothing is sent."""
    gm, speaks = home.config.gm, address.speaks
    update = home.client().fetch(address)
    if update.closed:
        raise UserError("preflight.closed", url=address.url)
    key = "".join(secrets.choice(ascii_letters) for _ in range(20))
    marker = b64encode(secrets.token_bytes(32)).decode()
    body = "\n".join([_GREETING, *_AA, *_SIGNS, f"1.+/.{marker}", speaks.die.format(faces=100)])
    submission = Submission(f"{gm.name}#{key}" if speaks.has_trips else gm.name, gm.mail, body)
    return Probe(address, home.client().limits(address), update.cursor, key, marker, submission, encoding)


def send(home: Home, probe: Probe, consent: bool = False, waiting: Callable[[float], object] = bool) -> Sent:
    """Once more after a short wait, if the board asks for one."""
    post = partial(
        home.client().send, probe.address, probe.submission, encoding=probe.encoding, consent=consent
    )
    sent = post()
    if sent.kind == "wait" and (wait := (sent.wait or 0) + 1) <= _LONGEST_WAIT:  # boards round it down
        waiting(wait)
        time.sleep(wait)
        sent = post()
    return sent


def advice(sent: Sent, otherwise: str = "preflight.refused") -> Message:
    return message(f"preflight.{sent.kind}" if sent.kind in _ADVISED else otherwise, reason=sent.text)


def was_misread(sent: Sent) -> bool:
    """Whether the board refused the form's encoding. No other refusal is tried again."""
    return sent.kind == "refused" and bool(_MISREAD.search(sent.text))


def look(home: Home, probe: Probe) -> Outcome:
    marks = probe.marker[:12], probe.marker[-12:]
    for pause in _LOOKS:
        time.sleep(pause)
        for post in home.client().fetch(probe.address, probe.cursor).posts:
            if any(mark in post.body for mark in marks):
                return _examine(probe, post)
    raise PreflightError("preflight.not_seen")


def findings(outcome: Outcome, address: Address) -> list[Message]:
    """A line each. One that needs the GM's attention starts with `!`."""
    of_trips = "family" if outcome.family else "no_family" if outcome.trip else "no_trips"
    of_encoding = ["encoding" if outcome.encoding else "garbled"] * (
        outcome.encoding != address.speaks.encoding
    )
    checks = ("tag_survived", "aa_survived", "has_id", "has_comma", "has_dice")
    of_checks = [check if getattr(outcome, check) else f"not_{check}" for check in checks]
    limits = {name: getattr(outcome.limits, name) for name in ("body", "lines", "posts", "interval")}
    values: dict[str, object] = {
        name: message(f"preflight.limit_{name}", most=most) if most else "" for name, most in limits.items()
    }
    values |= {"number": outcome.post, "trip": outcome.trip, "family": outcome.family}
    values |= {"encoding": outcome.encoding, "die": address.speaks.die.format(faces=100)}
    return [
        Message(f"preflight.{key}", values) for key in ("seen", of_trips, *of_encoding, *of_checks, "limits")
    ]


def remember(home: Home, address: Address, outcome: Outcome, pasted: bool) -> None:
    """For the board's later campaigns. A browser chooses its own encoding, so a pasted post shows none."""
    encoding = profile_for(home, address).encoding if pasted else outcome.encoding
    profile = Profile(
        family=outcome.family,
        trip_length=len(outcome.trip or ""),
        has_dice=outcome.has_dice,
        encoding=None if encoding == address.speaks.encoding else encoding,
    )
    save_profile(home, address, profile)


def _examine(probe: Probe, post: Post) -> Outcome:
    lines = post.body.split("\n")
    return Outcome(
        post=post.number,
        trip=post.trip,
        family=family_of(probe.key, post.trip, probe.address),
        tag_survived={*map(fold, (*_SIGNS, f"1.+/.{probe.marker}"))} <= {*map(fold, lines)},
        aa_survived=set(_AA) <= set(lines),
        has_id=post.id not in (None, "???"),
        has_comma=len(post.fraction) >= 2,
        has_dice=read_source(parse_anchor("↓1 板のダイス"), post, (1, 100)).kind == "value",
        limits=probe.limits,
        # A word filter may change one of these, but only a wrong encoding changes all.
        encoding=probe.encoding if any(word in post.body for word in (_GREETING, "見本", "成功")) else None,
    )
