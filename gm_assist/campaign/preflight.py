"""One test post on a board that we have never met, and what came back of it."""

import secrets
from dataclasses import dataclass

from gm_assist.boards.address import Address, parse_address
from gm_assist.boards.errors import BoardError
from gm_assist.boards.exchange import Submission
from gm_assist.boards.limits import Limits
from gm_assist.campaign.home import Home
from gm_assist.campaign.keys import Keys
from gm_assist.campaign.profiles import Profile, save_profile
from gm_assist.thread.anchors import parse_anchor
from gm_assist.thread.anchors.sources import read_source
from gm_assist.thread.post import Post
from gm_assist.thread.record.signing import encode
from gm_assist.thread.text import fold
from gm_assist.thread.trips import FAMILIES, trip

_AA = ("　　　 ／￣￣＼", "　　 ／　 ─ 　─＼", "　　|　 （●）（●）　ﾃｽﾄ ～ ①")
# The record's signs and words, in no form of its own, so that an audit of this thread passes the post by.
_SIGNS = ("▼見本　37＋21＝58 ≦ 70 成功／失敗／勝利／敗北", "◇【見本】↓1～3　+10・-1　#A")


@dataclass(frozen=True, slots=True)
class Probe:
    address: Address
    limits: Limits
    cursor: str
    key: str
    tag: str
    submission: Submission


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


def prepare(home: Home, url: str) -> Probe:
    """Reads the thread and the board's limits. Nothing is sent."""
    address, gm = parse_address(url), home.config.gm
    update = home.client().fetch(address)
    if update.archived:
        raise BoardError("campaign.archived", url=address.url)
    key, tag = next(Keys(secrets.token_bytes(32)).for_roll(0)), encode(secrets.token_bytes(64))
    body = "\n".join(["書き込みテストです", *_AA, *_SIGNS, f"▼見本　1.+/.{tag}", "!1d100"])
    submission = Submission(f"{gm.name}#{key}", gm.mail, body)
    return Probe(address, home.client().limits(address), update.cursor, key, tag, submission)


def read_back(home: Home, probe: Probe) -> Outcome | None:
    """None until the post shows. What it shows is saved for the board's later campaigns."""
    posts = home.client().fetch(probe.address, probe.cursor).posts
    marks = probe.tag[:12], probe.tag[-12:]
    if (post := next((post for post in posts if any(mark in post.body for mark in marks)), None)) is None:
        return None
    outcome = _examine(probe, post)
    profile = Profile(family=outcome.family, trip_length=len(post.trip or ""), has_dice=outcome.has_dice)
    save_profile(home, probe.address, profile)
    return outcome


def _examine(probe: Probe, post: Post) -> Outcome:
    """Several families hash a roll's key alike, so the host's own is tried first."""
    families = (
        family for family in (probe.address.family, *FAMILIES) if trip(probe.key, family) == post.trip
    )
    lines = post.body.split("\n")
    return Outcome(
        post=post.number,
        trip=post.trip,
        family=next(families, None),
        tag_survived={*map(fold, (*_SIGNS, f"▼見本1.+/.{probe.tag}"))} <= {*map(fold, lines)},
        aa_survived=set(_AA) <= set(lines),
        has_id=post.id not in (None, "???"),
        has_comma=len(post.fraction) >= 2,
        has_dice=read_source(parse_anchor("↓1 板のダイス"), post, (1, 100)).kind == "value",
        limits=probe.limits,
    )
