"""Which posts are the GM's in record 1, and whether they are all there and in order."""

import re
from itertools import pairwise
from typing import NamedTuple

from gm_assist.messages import message
from gm_assist.thread.moves import Ask, Continued
from gm_assist.thread.post import Post
from gm_assist.thread.record.ledger import At, GamePost, Ledger
from gm_assist.thread.record.v1.reading import Line, Tagged, items_in, seals, tagged
from gm_assist.thread.rolls import KEY
from gm_assist.thread.text import fold


class _Signed(NamedTuple):
    at: At
    claim: Tagged


def opening_key(post: Post) -> str | None:
    claim = tagged(post.body)
    if not claim or [line.kind for line in claim.lines[:2]] != ["opening", "public-key"]:
        return None
    key = claim.lines[1].fields["key"]
    is_first = (claim.number, claim.previous, claim.lines[0].fields["version"]) == (1, "0", "1")
    return key if is_first and claim.is_signed_by(key) else None


def looks_ours(post: Post) -> bool:
    return "▼" in post.body and bool(re.search("▼(?:署名|開幕記録1版|判定[0-9]|出目|採用)", fold(post.body)))


def read(ledger: Ledger, opening: At, family: str | None) -> None:
    claims = [(at, tagged(at.post.body)) for at in ledger.everything() if looks_ours(at.post)]
    signed = [_Signed(at, claim) for at, claim in claims if claim and claim.is_signed_by(ledger.public_key)]
    ours = {entry.at.place for entry in signed}
    strangers = [(at, claim) for at, claim in claims if at.place not in ours]
    chain = _link_up(ledger, signed, [at for at, _ in strangers])
    _lay_out(ledger, chain)
    ledger.link = chain[-1].claim.link(ledger.public_key)
    ledger.ended = any(line.kind == "ended" for line in chain[-1].claim.lines)
    if not ledger.ended:
        _check_tail(ledger, chain, strangers)


def _link_up(ledger: Ledger, signed: list[_Signed], strangers: list[At]) -> list[_Signed]:
    key = ledger.public_key
    earliest: dict[int, _Signed] = {}
    for entry in signed:
        first = earliest.setdefault(number := entry.claim.number, entry)
        if first.claim.link(key) != entry.claim.link(key):
            ledger.find("error", message("audit.forked", number=number, other=first.at.post.number), entry.at)
        elif first is not entry:
            ledger.find("notice", message("audit.copy", other=first.at.post.number), entry.at)
    chain = [earliest[number] for number in sorted(earliest)]
    for before, after in pairwise(chain):
        if after.claim.number > before.claim.number + 1:
            ledger.report_gap(before.at, after.at, before.claim.number + 1, after.claim.number - 1, strangers)
        elif after.claim.previous != before.claim.link(key):
            ledger.find("error", message("audit.broken_chain", other=before.at.post.number), after.at)
        ledger.check_order(before.at, after.at)
    return chain


def _lay_out(ledger: Ledger, chain: list[_Signed]) -> None:
    """A move may run over several posts. An ask belongs to its last, and any other move to its first."""
    stretches: list[list[tuple[Line, GamePost]]] = []
    for before, (at, claim) in zip([None, *chain], chain, strict=False):
        post = GamePost(at, [], after_gap=before is not None and claim.number > before.claim.number + 1)
        ledger.posts.append(post)
        if post.after_gap or not stretches:
            stretches.append([])
        post.items += [
            Continued(int(line.fields["last"])) for line in claim.lines if line.kind == "continued"
        ]
        stretches[-1] += [(line, post) for line in claim.lines if line.kind != "continued"]
        post.may_stop_short = True
    for stretch in stretches:
        for first, last, item in items_in([line for line, _ in stretch]):
            stretch[last if isinstance(item, Ask) else first][1].items.append(item)


def _check_tail(ledger: Ledger, chain: list[_Signed], strangers: list[tuple[At, Tagged | None]]) -> None:
    """A post after the last signed one may be the GM's next, altered."""
    last = max((entry.at for entry in chain), key=lambda at: at.place)
    ask = next((item for item in ledger.posts[-1].items if isinstance(item, Ask) and item.seal), None)
    for at, claim in strangers:
        # Only the GM knows the open roll's key.
        opens = ask and any(seals(ask, ledger.public_key, key) for key in KEY.findall(at.post.body))
        is_next = not claim or claim.number > chain[-1].claim.number
        if at.place > last.place and (opens or (is_next and ledger.may_be_gm(at.post))):
            ledger.find("warning", message("audit.altered"), at)
