"""A test post on a board that we have never met, and what came back of it."""

import re
import secrets
from base64 import b64encode
from dataclasses import dataclass
from string import ascii_letters

from gm_assist.boards.address import Address
from gm_assist.boards.exchange import Sent, Submission
from gm_assist.boards.limits import Limits
from gm_assist.campaign.home import Home
from gm_assist.campaign.profiles import Profile, family_of, profile_for, save_profile
from gm_assist.messages import UserError
from gm_assist.thread.anchors import parse_anchor
from gm_assist.thread.anchors.sources import read_source
from gm_assist.thread.post import Post
from gm_assist.thread.text import fold

_GREETING = "書き込みテストです"
_AA = ("　　　 ／￣￣＼", "　　 ／　 ─ 　─＼", "　　|　 （●）（●）　ﾃｽﾄ ～ ①")
# The record's signs and words, in no form of its own, so that an audit of this thread passes the post by.
_SIGNS = ("※【見本】↓1　37＋21＝58 ≦ 70　《見本》 #key ▼", "成功／失敗／勝利／敗北　1～3　+10・-1")
_MISREAD = re.compile("文字化け|文字コード|UTF-?8|encoding|submit|\ufffd", re.IGNORECASE)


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


def was_misread(sent: Sent) -> bool:
    """Whether the board refused the form's encoding. No other refusal is tried again."""
    return sent.kind == "refused" and bool(_MISREAD.search(sent.text))


def read_back(home: Home, probe: Probe) -> Outcome | None:
    """None until the post shows."""
    posts = home.client().fetch(probe.address, probe.cursor).posts
    marks = probe.marker[:12], probe.marker[-12:]
    post = next((post for post in posts if any(mark in post.body for mark in marks)), None)
    return post and _examine(probe, post)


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
