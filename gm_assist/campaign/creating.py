"""A new campaign, with its opening post drafted."""

import secrets
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import Any

from gm_assist.boards.address import Address, has_comma, parse_address, pasted_address
from gm_assist.boards.errors import BoardError
from gm_assist.boards.exchange import Update
from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.doing.actions import amendment
from gm_assist.campaign.doing.intending import intend
from gm_assist.campaign.home import Home
from gm_assist.campaign.profiles import Profile, may_have_dice, profile_for
from gm_assist.campaign.reading.fetching import take_update
from gm_assist.campaign.storing.keys import Keys
from gm_assist.campaign.storing.models import Place, Polling, Progress, Setup, Sheet
from gm_assist.campaign.storing.store import Store
from gm_assist.messages import Message, UserError, message
from gm_assist.rules.play import PlayRules
from gm_assist.scenarios import build_game, with_settings
from gm_assist.thread.asking import anchor_for
from gm_assist.thread.game import Game
from gm_assist.thread.hashing import fingerprint
from gm_assist.thread.post import Post
from gm_assist.thread.record.editions import version_opened
from gm_assist.thread.text import one_line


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


@dataclass(frozen=True, slots=True)
class Survey:
    """A plan that has been checked against its board."""

    address: Address
    update: Update | None
    profile: Profile
    game: Game[Any]
    settings: dict[str, str]
    play: PlayRules
    warnings: list[Message]


def survey(home: Home, plan: Plan) -> Survey:
    address = pasted_address(plan.url) if plan.offline else parse_address(plan.url)
    settings = {one_line(key): one_line(value) for key, value in plan.settings.items()}
    game = build_game(with_settings(plan.scenario, settings), plan.source)
    update = None if plan.offline else home.client().fetch(address)
    if update and (update.archived or update.closed):
        raise BoardError("campaign.archived", url=address.url)
    posts, profile = update.posts if update else [], profile_for(home, address)
    play = _suited(
        home.config.play.model_copy(update=game.play.model_dump(exclude_unset=True)), address, posts, profile
    )
    _check_play(home, play, address, posts)
    warnings = _warnings(home, play, address, posts, profile)
    return Survey(address, update, profile, game, settings, play, warnings)


def create(home: Home, name: str, plan: Plan, found: Survey | None = None) -> Campaign:
    home.require_free(name)
    found = found or survey(home, plan)
    address, game = found.address, found.game
    secret = (plan.secret or secrets.token_bytes(32)).hex()
    setup = Setup(
        secret=secret,
        waypoints=Keys(secret).waypoints,
        game=game.name,
        scenario=fingerprint(plan.scenario),
        settings=found.settings,
        rules=game.revision,
        play=found.play,
        family=plan.family or found.profile.family or address.family,
    )
    place = Place(
        url=address.url, limits=address.speaks.limits if plan.offline else home.client().limits(address)
    )
    with home.adding(name) as path:
        with closing(Store(path)) as store, store.transaction():
            for document in (setup, Sheet(), Progress(places=[place], polling=Polling(offline=plan.offline))):
                store.save(document)
            store.add_scenario(plan.scenario)
        campaign = Campaign(path, home, name)
        with closing(campaign.store), campaign.transaction() as tx:
            if found.update:
                take_update(tx, found.update)
            if plan.state:
                intend(tx, amendment(list(plan.state.items()), "途中からの開始"))
            for warning in found.warnings:
                tx.tell(warning)
    return home.open(name)


def _suited(play: PlayRules, address: Address, posts: list[Post], profile: Profile) -> PlayRules:
    """What the GM left unsaid is chosen for the board."""
    said, choices = play.model_fields_set, dict[str, str]()
    if not address.speaks.has_trips and "record" not in said:
        choices["record"] = "none"
    if choices.get("record", play.record) == "none" and "chance" not in said:
        is_timed = has_comma(address, posts)
        choices["chance"] = (
            "board_dice" if profile.has_dice and not is_timed else "comma" if is_timed else "seconds"
        )
    return play.model_copy(update=choices)


def _check_play(home: Home, play: PlayRules, address: Address, posts: list[Post]) -> None:
    """Refuse now what would otherwise stall the game in front of its readers."""
    dated = [post for post in posts if post.time]
    if play.record == "chain" and not address.speaks.has_trips:
        raise UserError("campaign.no_trips")
    if play.record == "none" and play.chance.startswith("trip"):
        raise UserError("campaign.trip_needs_record")
    if "comma" in play.chance and not has_comma(address, posts):
        raise UserError("campaign.no_comma")
    if play.chance == "seconds" and dated and dated[-1].date.count(":") < 2:
        raise UserError("campaign.no_seconds")
    if play.chance == "board_dice" and not may_have_dice(home, address):
        raise UserError("campaign.no_dice")
    for kind, text in play.anchors.items():
        if anchor_for(text, play, "choice" if kind == "choice" else "roll").absolute:
            raise UserError("campaign.absolute_anchor", anchor=text)


def playing_on(home: Home, url: str) -> list[str]:
    names = []
    for name in home.names() if url else ():
        with suppress(UserError), home.open(name).transaction() as tx:
            names += [name] * (tx.place.url == url)
    return names


def _warnings(
    home: Home, play: PlayRules, address: Address, posts: list[Post], profile: Profile
) -> list[Message]:
    found = [
        message("campaign.second_campaign", number=post.number) for post in posts if version_opened(post)
    ][-1:]
    found = found or [message("campaign.same_thread", name=name) for name in playing_on(home, address.url)]
    if profile.trip_length == 10 and play.needs_long_trips:
        found.append(message("campaign.short_trips"))
    if not address.speaks.has_ids:
        found.append(message("campaign.no_ids"))
    return found
