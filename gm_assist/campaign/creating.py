"""A new campaign, with its opening post drafted."""

import secrets
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from gm_assist.boards.address import parse_address
from gm_assist.boards.errors import BoardError
from gm_assist.boards.limits import DEFAULT_LIMITS
from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.decisions import one_line
from gm_assist.campaign.drafting import carry_on
from gm_assist.campaign.home import Home
from gm_assist.campaign.listening import take_update
from gm_assist.campaign.models import Place, Progress, Setup, note
from gm_assist.campaign.profiles import Profile, read_profile
from gm_assist.campaign.store import Store
from gm_assist.messages import UserError, message
from gm_assist.rules.play import PlayRules
from gm_assist.scenarios import build_game, with_settings
from gm_assist.thread.asking import anchor_for
from gm_assist.thread.game import Menu
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Option
from gm_assist.thread.record import VERSION
from gm_assist.thread.record import lines as kinds
from gm_assist.thread.record.house import announce
from gm_assist.thread.record.moves import Begin
from gm_assist.thread.record.signing import FIRST_LINK, fingerprint


@dataclass(frozen=True, slots=True)
class Plan:
    url: str
    scenario: Mapping[str, Any]
    source: str = "scenario"  # what messages call it
    settings: Mapping[str, str] = field(default_factory=dict)  # by dotted path: rules.check_rate, play.pace
    state: Mapping[str, str] = field(default_factory=dict)  # by field name, to start in mid-campaign
    family: str | None = None
    offline: bool = False  # fetching is blocked, and the GM will paste the replies
    secret: bytes | None = None  # for a repeatable demo


def create(home: Home, name: str, plan: Plan) -> Campaign:
    home.require_free(name)
    address = parse_address(plan.url)
    settings = {one_line(key): one_line(value) for key, value in plan.settings.items()}
    game = build_game(with_settings(plan.scenario, settings), plan.source)
    play = home.config.play.model_copy(update=game.play.model_dump(exclude_unset=True))
    update = None if plan.offline else home.client().fetch(address)
    if update and update.archived:
        raise BoardError("campaign.archived", url=address.url)
    profile = read_profile(home, address)
    _check_play(play, address.protocol, update.posts if update else [], profile)
    limits = DEFAULT_LIMITS[address.protocol] if plan.offline else home.client().limits(address)
    family = plan.family or (profile and profile.family) or address.family
    secret = (plan.secret or secrets.token_bytes(32)).hex()
    with home.adding(name) as path:
        with closing(Store(path)) as store, store.transaction():
            scenario = dict(plan.scenario)
            store.save(
                Setup(
                    secret=secret,
                    scenario=scenario,
                    settings=settings,
                    rules=game.revision,
                    play=play,
                    family=family,
                )
            )
            store.save(Progress(places=[Place(url=address.url, limits=limits)], link=FIRST_LINK))
        campaign = Campaign(path, home.config, home.client)
        with closing(campaign.store), campaign.desk() as desk:
            if update:
                take_update(desk, update)
            desk.play(_opening(campaign))
            for field_name, value in plan.state.items():
                desk.play(kinds.Amended(0, one_line(field_name), one_line(value), "途中からの開始"))
            carry_on(desk)
            short_trips = profile.trip_length == 10 if profile else family == "shitaraba"
            if short_trips and play.hidden == "digits" and play.chance.startswith("trip"):
                desk.progress.notice = note(message("campaign.short_trips"))
    return home.open(name)


def _opening(campaign: Campaign) -> Begin:
    setup = campaign.setup
    return Begin(
        (
            kinds.Opening(VERSION, campaign.game.name, setup.rules, setup.family),
            kinds.PublicKey(campaign.keys.public),
            kinds.Fingerprint(fingerprint(setup.scenario)),
            # The rules of play are announced in words, and the anchors by each ask.
            *(
                kinds.Setting(*setting)
                for setting in setup.settings.items()
                if not setting[0].startswith("play.")
            ),
            *announce(setup.play),
        )
    )


def _check_play(play: PlayRules, protocol: str, posts: list[Post], profile: Profile | None) -> None:
    """Refuse now what would otherwise stall the game in front of its readers."""
    dated = [post for post in posts if post.time]
    if "comma" in play.chance and (protocol == "shitaraba" if not dated else not dated[-1].fraction):
        raise UserError("campaign.no_comma")
    if play.chance == "seconds" and dated and dated[-1].date.count(":") < 2:
        raise UserError("campaign.no_seconds")
    if play.chance == "board_dice" and not (profile.has_dice if profile else protocol == "dat"):
        raise UserError("campaign.no_dice")
    for kind, text in play.anchors.items():
        anchor = anchor_for(text, play, Menu((Option("-"),)) if kind == "choice" else None)
        if anchor.absolute:
            raise UserError("campaign.absolute_anchor", anchor=text)
