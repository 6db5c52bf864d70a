"""A store of format 1, which kept asks and drafts as the lines of record 1, becomes one of format 2."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gm_assist.campaign.storing.keys import Keys
from gm_assist.campaign.storing.models import (
    Asked,
    Draft,
    Earlier,
    Entry,
    Intent,
    Pace,
    Part,
    Polling,
    Progress,
    Setup,
    Sheet,
)  # fmt: skip
from gm_assist.campaign.storing.store import Store, sign_of
from gm_assist.thread import moves
from gm_assist.thread.hashing import fingerprint
from gm_assist.thread.post import Post
from gm_assist.thread.record.editions import record_1
from gm_assist.thread.record.ledger import At
from gm_assist.thread.text import fold

_KINDS = {"aside": "interrupted", "void": "cancel"}
_INTENTS: dict[str, Any] = {
    "decided": "decision", "amended": "override", "aside": "battle", "undone": "undo",
    "paused": "pause", "resumed": "resume",
}  # fmt: skip


def migrate(store: Store) -> None:
    setup, old = (
        json.loads(store.value("SELECT data FROM documents WHERE name = ?", name))
        for name in ("Setup", "Progress")
    )
    scenario, keys = setup["scenario"], Keys(setup["secret"])
    setup |= {
        "scenario": fingerprint(scenario),
        "game": scenario.get("game", "dungeon"),
        "waypoints": keys.waypoints,
    }
    store.save(Setup.model_validate(setup))
    store.save(Sheet())
    store.add_scenario(scenario)

    rows = store.db.execute("SELECT state, data FROM journal ORDER BY seq").fetchall()
    published, drafted = (
        [json.loads(data) for s, data in rows if s == state] for state in ("published", "drafted")
    )
    store.db.execute("DELETE FROM journal")
    for entry in published:
        store.append(_entry(entry, setup))

    tagged = store.db.execute(
        "SELECT tag, thread, data FROM posts WHERE tag <= ? ORDER BY 1, 2, number", (old["posted"],)
    )
    ours = {tag: At(thread, Post(*json.loads(data))) for tag, thread, data in tagged.fetchall()[::-1]}
    for tag in sorted(ours):
        store.add_ours(ours[tag])
    store.save(_progress(old, ours, published[-1]["position"] if published else {}, drafted))


def _move(lines: list[str]) -> Any:
    """With its words as they were typed, and not as they fold."""
    text = "\n".join(lines)
    move = next((item for *_, item in record_1.items_in(record_1.fixed_lines(text))), None)
    typed = {fold(words): words for words in re.findall("(?<=【)[^【】]*|(?<=理由：).*", text)}
    if isinstance(move, moves.Ask):
        options = tuple(
            replace(option, label=typed.get(option.label, option.label)) for option in move.options
        )
        move = replace(move, options=options, number=1)
    slots = getattr(move, "__slots__", ())
    names = (name for name in ("subject", "answer", "name", "value", "reason") if name in slots)
    changes = {name: typed.get(getattr(move, name), getattr(move, name)) for name in names}
    return replace(move, **changes) if move and changes else move


def _entry(old: dict[str, Any], setup: dict[str, Any]) -> Entry:
    position = old["position"]
    trip = (position["host"] or [0, "なし"])[1]
    position = position | {
        "edition": moves.Edition(1, setup["rules"]),
        "scenario": setup["scenario"],
        "ask": _move(position["ask"].split("\n")),
        "asks": 1,
        "gm_trip": None if trip == "なし" else trip,
    }
    return Entry.model_validate(old | {"kind": _KINDS.get(old["kind"], old["kind"]), "position": position})


def _progress(
    old: dict[str, Any], ours: dict[int, At], position: dict[str, Any], drafted: list[dict[str, Any]]
) -> Progress:
    parts = [Part.model_validate(part) for part in old["parts"] if part["state"] != "seen"]
    frozen = bool(parts) and (bool(old["shown"]) or parts[0].state != "draft")
    earlier, shown = Earlier(posted=old["posted"], link=old["link"], frozen=frozen), len(old["shown"])
    # What is out of a draft is read from the thread again, with the rest of it.
    while shown > 0 and earlier.posted in ours and (claim := record_1.tagged(ours[earlier.posted].post.body)):
        shown -= sum(line.kind != "continued" for line in claim.lines)
        earlier.posted, earlier.link = claim.number - 1, claim.previous
    told = [line for entry in drafted if entry["kind"] == "story" for line in entry["lines"]]
    text = "\n".join(filter(None, [*told, *old["stories"].values()]))
    progress = Progress(
        serial=old["revision"] + 1,
        standing="unread" if old["restored"] else "finished" if old["finished"] else "playing",
        places=old["places"],
        moving=old["moving"],
        earlier=earlier,
        last_winner=position.get("last_winner"),
        intents=[i.model_copy(update={"id": id}) for id, i in enumerate(_intents(old, drafted), 1)],
        draft=Draft(text=text, parts=parts if frozen else []),
        pace=Pace(next_post=old["next_post"], signpost=old["signpost"]),
        polling=Polling(last=old["last_poll"], board_time=old["board_time"], trouble=old["trouble"]),
        notice=old["notice"],
    )
    if position.get("ask") and (asked := old["asked"]):
        post = ours[asked["tag"]].post if asked["tag"] in ours else Post(0, "", None, None, "", "")
        known = {"ask": 1, "number": post.number, "sign": sign_of(post), "last_winner": progress.last_winner}
        progress.asked = [Asked.model_validate(asked | known)]
    return progress


def _intents(old: dict[str, Any], drafted: list[dict[str, Any]]) -> Iterator[Intent]:
    if rulings := [record_1.ruling(line) for line in record_1.fixed_lines("\n".join(old["rulings"]))]:
        yield Intent(kind="ruling", ask=1, rulings=rulings)
    for entry in drafted:
        if entry["kind"] in _INTENTS:
            before_result = any(
                later["kind"] == "settle" and later["seq"] > entry["seq"] for later in drafted
            )
            yield Intent(
                kind=_INTENTS[entry["kind"]], moves=[_move(entry["lines"])], before_result=before_result
            )
        elif entry["kind"] == "cancel":
            yield Intent(kind="anchor", ask=1, reason=_move(entry["lines"]).reason)
    if old["anchor"]:
        yield Intent(kind="anchor", text=old["anchor"])
