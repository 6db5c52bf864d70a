"""What goes into a まとめ: the GM's posts, the replies that counted, and those that the GM added."""

import re
from collections import defaultdict

from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.drafting.placeholders import status_lines
from gm_assist.campaign.storing.store import sign_of
from gm_assist.campaign.transaction import Transaction
from gm_assist.reports.summary import Check, Entry, Summary, SummaryThread
from gm_assist.thread.post import Post
from gm_assist.thread.rolls import Result
from gm_assist.thread.trips import trip

_FOR_VERIFIERS = re.compile("\\n[※▼](?:公開鍵|(?:終幕の)?署名|封印).*[A-Za-z0-9+/]{20}.*")  # in either record


def counted_replies(tx: Transaction) -> set[tuple[int, int]]:
    """By thread and number. A journal of the first format names only those of its rolls."""
    found: set[tuple[int, int]] = set()
    asked_in = {roll: thread for roll, thread, _ in tx.store.asks()}
    for entry in tx.store.entries():
        rolled = [(asked_in.get(result.number, 0), result.reply) for result in entry.results]
        found.update(entry.verdict.counted if entry.verdict else rolled)
    return found


def pick(tx: Transaction, thread: int, number: int, is_shown: bool) -> None:
    tx.sheet.picks[f"{thread}-{number}"] = is_shown
    tx.store.save(tx.sheet)


def _check(tx: Transaction, roll: Result) -> Check:
    shown = trip(roll.key, tx.family) or "" if roll.key and tx.recorded else ""
    key = roll.key if tx.recorded else ""
    return Check(
        roll.subject, key, shown, roll.hidden, roll.value, roll.total, roll.rate, roll.verdict, roll.success
    )


def _for_readers(post: Post) -> Post:
    return post._replace(body=_FOR_VERIFIERS.sub("", post.body))


def summary_of(campaign: Campaign) -> Summary:
    with campaign.transaction() as tx:
        checks: dict[tuple[int, int], list[Check]] = defaultdict(list)
        turns: dict[tuple[int, int], int] = {}
        ours, referee = tx.store.ours(), campaign.looking_at(tx.published)
        for entry in list(tx.store.entries())[::-1]:
            place = entry.thread, entry.post
            if not entry.post and entry.results:  # the first format did not say where a move stood
                place = next((at.place for at in ours if entry.results[0].key in at.post.body), place)
            turns[place] = entry.turn
            checks[place] += [_check(tx, result) for result in entry.results]
        counted, threads = counted_replies(tx), []
        for index, place_ in enumerate(tx.progress.places):
            mine = [at for at in ours if at.thread == index]
            signs = {sign_of(at.post) for at in mine}
            entries = [
                Entry(_for_readers(at.post), "gm", turns.get(at.place) or None, checks[at.place])
                for at in mine
            ]
            for post in tx.store.posts(index):
                is_counted = (index, post.number) in counted
                if tx.sheet.picks.get(f"{index}-{post.number}", is_counted) and sign_of(post) not in signs:
                    entries.append(Entry(post, "counted" if is_counted else "added"))
            entries.sort(key=lambda entry: entry.post.number)
            threads.append(SummaryThread(place_.title or f"スレ{index + 1}", entries, place_.url))
        return Summary(tx.progress.places[0].title or referee.game.title, threads, status_lines(tx, referee))
