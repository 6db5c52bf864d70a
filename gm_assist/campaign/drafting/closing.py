"""The asks that readers can see and answer, and what their replies come to."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

from gm_assist.campaign.storing.models import Answer, Asked, Own, Verdict
from gm_assist.campaign.storing.store import sign_of
from gm_assist.campaign.transaction import Transaction
from gm_assist.messages import message
from gm_assist.thread.anchors import parse_anchor
from gm_assist.thread.answering import game_reader, own_reader
from gm_assist.thread.moves import Ask, Cancel, Closing, Ruling, Settle
from gm_assist.thread.own_asks import with_labels
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Reading, Value
from gm_assist.thread.referee import Outcome
from gm_assist.thread.replies import at_named_post
from gm_assist.thread.settling import Case, Window
from gm_assist.thread.text import fold

LEAKED = "キーが先に見えてしまったため"
_CACHE_LAG = timedelta(seconds=5)  # a reply made just before a deadline may be served this much later


@dataclass(frozen=True, slots=True)
class Live:
    ask: Ask
    asked: Asked
    key: str
    case: Case | None  # None if the asking post has been deleted

    def cancelled(self, reason: str = "", tied: tuple[str, ...] = ()) -> Cancel:
        return Cancel(reason, tied, _to_publish(self.case) if self.case else (), self.key, self.ask.name)


def live_asks(tx: Transaction) -> list[Live]:
    """Oldest first. A reply that could answer two of them is the later one's."""
    asks = [(ask, tx.asked(ask)) for ask in tx.published.open_asks]
    found: list[Live] = []
    for ask, asked in reversed(asks):
        later = (live.case for live in found if live.asked.sign != asked.sign)
        claimed = set(asked.claimed).union(*(case.claims() for case in later if case))
        rivals = {other.number for _, other in asks} - {asked.number}
        key = tx.key_of(ask, asked)
        found.append(Live(ask, asked, key, _case(tx, ask, asked, key, claimed, rivals)))
    return found[::-1]


def _case(
    tx: Transaction, ask: Ask, asked: Asked, key: str, claimed: set[tuple[str, str]], rivals: set[int]
) -> Case | None:
    if (window := _window(tx, asked)) is None:
        return None
    if asked.own:
        ask = with_labels(ask, asked.own.ask)
    read = (
        own_reader(ask, asked.own.ask)
        if asked.own
        else game_reader(tx.campaign.looking_at(tx.published), ask)
    )
    gm_trips = {tx.gm_trip, tx.published.gm_trip} - {None}
    gm_ids = {window.ask.id, *(at.post.id for at in tx.store.ours(5))}
    board_time = tx.progress.polling.board_time
    return Case(
        ask,
        tx.setup.play,
        window,
        read,
        lambda post: (
            post.trip in gm_trips or (bool(post.trip or post.id in gm_ids) and tx.store.is_ours(post))
        ),
        [ruling for intent in tx.intents if intent.ask == ask.number for ruling in intent.rulings],
        key,
        asked.last_winner,
        board_time and board_time - _CACHE_LAG,
        claimed,
        rivals,
        partial(_doubted, window.ask, _named_posts(ask, window.ask)),
    )


def _window(tx: Transaction, asked: Asked) -> Window | None:
    """A deletion above the asking post may have given it a lower number."""
    for after in (asked.number - 1, 0):
        posts = tx.store.posts(asked.thread, after)
        landed = next((post for post in posts if sign_of(post) == asked.sign and not post.deleted), None)
        if landed:
            break
    else:
        return None
    threads = []
    for index, place in enumerate(tx.progress.places[asked.thread :], asked.thread):
        first = landed.number + 1 if index == asked.thread else place.first
        here = posts if index == asked.thread else tx.store.posts(index, first - 1)
        threads.append((index, [post for post in here if first <= post.number <= place.last]))
    return Window(landed, threads)


def _named_posts(ask: Ask, asking: Post) -> Container[int]:
    anchor = parse_anchor(ask.anchor)
    if ask.kind != "choice" or ask.default:
        return ()
    is_by_distance = anchor.rule == "one" and not anchor.absolute
    return [asking.number + anchor.places[0]] if is_by_distance else anchor.named_posts


def _doubted(asking: Post, named: Container[int], post: Post, reading: Reading) -> Reading:
    """What the reader is sure of, and the GM should still look at."""
    if reading.value is not None and not post.trip and post.id == asking.id not in (None, "???"):
        return Reading("ambiguous", candidates=(reading.value,), reason=message("anchors.same_id"))
    return at_named_post(post.body, reading) if post.number in named else reading


def _to_publish(case: Case) -> tuple[Ruling, ...]:
    """Readers need no word of chatter that the GM agreed was chatter, nor of a muting that muted nobody."""
    muted = {post.id for post, why in case.resolution.skipped if why.key == "anchors.skip_muted"}
    rulings = []
    for ruling in case.standing_rulings():
        post = case.window.find(ruling.reply)
        assert post
        if ruling.kind == "muted" and post.id not in muted:
            ruling = replace(ruling, kind="voided")
        if not (ruling.kind == "voided" and case.anchor.source == "body" and case.read(post).kind == "none"):
            rulings.append(ruling)
    return tuple(sorted(rulings, key=lambda r: (r.kind, r.reply.value, r.reply.thread, r.reply.number)))


def closings(tx: Transaction, asks: list[Live]) -> list[tuple[Live, Closing]]:
    """Rolls that one post asked have one key, so it is revealed only when all of them can close."""
    found = {live.ask.number: None if _may_lose_reply(live, asks) else _closing(tx, live) for live in asks}
    held = {live.key for live in asks if live.key and tx.recorded and not found[live.ask.number]}
    return [(live, move) for live in asks if (move := found[live.ask.number]) and live.key not in held]


def _may_lose_reply(live: Live, asks: list[Live]) -> bool:
    """A later ask that waits for a ruling has not yet looked at the replies below the doubtful one."""
    later = (other.case for other in asks[asks.index(live) :] if other.asked.sign != live.asked.sign)
    return any(case and case.resolution.pending for case in later)


def _closing(tx: Transaction, live: Live) -> Closing | None:
    if (case := live.case) is None:
        return None
    resolution, decided_at = case.resolution, None
    if resolution.state == "settled":
        thread, post = case.window.origins[max(post.number for post, _ in resolution.counted)]
        decided_at = post.number if thread == tx.thread else 1
    if live.key and tx.recorded and has_leaked(tx, list(_keys_that_give(tx, live)), decided_at):
        return live.cancelled(LEAKED)
    if resolution.state == "runoff":
        return live.cancelled(tied=tuple(map(str, resolution.tied)))
    return replace(case.settlement(), rulings=_to_publish(case)) if resolution.state == "settled" else None


def _keys_that_give(tx: Transaction, live: Live) -> Iterator[str]:
    yield live.key
    if not live.ask.seal:
        yield from tx.keys.numbers(live.asked.key, tx.progress.chain.used + 2 - live.asked.key)


def has_leaked(tx: Transaction, keys: list[str], before: int | None = None) -> bool:
    """The start of a key is enough, since the hidden number leads it."""
    posts = (post for post in tx.recent_posts() if not before or post.number < before)
    text = "\n".join(post.name + post.mail + post.body for post in posts)
    return any(key[:8] in text for key in keys)


def verdict_of(live: Live, move: Closing, outcome: Outcome) -> Verdict:
    verdict, case = Verdict(ask=live.ask.number), live.case
    if case:
        verdict.claims = sorted(case.claims())
    if case and isinstance(move, Settle):
        counted, winner = case.resolution.counted, case.resolution.winner
        places = (case.window.origins[post.number] for post, _ in counted)
        verdict.counted = [(thread, post.number) for thread, post in places]
        verdict.winner = winner.id if winner else None
        values = [value for _, value in counted] if case.resolution.value is None else [case.resolution.value]
        posts = [number for _, number in verdict.counted]
        if own := live.asked.own:
            verdict.answer = answer_of(own, case.window.ask.number, values, outcome, posts)
    return verdict


def answer_of(own: Own, asked_at: int, values: list[Value], outcome: Outcome, posts: list[int]) -> Answer:
    ask, labels = own.ask, own.labels or [option.label for option in own.ask.options]
    came_to: list[tuple[Value, str | None]] = []
    for value in [result.total for result in outcome.results] or outcome.totals or values:
        if ask.kind == "choice":
            place = next((n for n, label in enumerate(labels, 1) if fold(label) == fold(str(value))), 0)
            came_to.append((place, labels[place - 1]) if place else (value, None))
        else:
            came_to.append(ask.outcome(value)[:2])
    only, label = came_to[0] if len(came_to) == 1 else ([value for value, _ in came_to], None)
    return Answer(asked_at=asked_at, subject=ask.subject, value=only, label=label, posts=posts)
