"""docs/record.md and docs/record-1.md, held against the product."""

import re
from hashlib import sha256
from pathlib import Path

import pytest

from gm_assist.audit import audit
from gm_assist.boards.sources import parse_thread
from gm_assist.campaign.doing import actions
from gm_assist.rules.play import PlayRules
from gm_assist.thread.hashing import encode
from gm_assist.thread.record.editions import record_1
from gm_assist.thread.record.house import announced
from gm_assist.thread.record.v2.grammar import read_post
from gm_assist.thread.record.v2.signing import with_post
from tests.audit import verifier
from tests.audit.verifier import PHRASES, verify
from tests.harness import explained, table_at


def block(page, kind):
    text = (Path(__file__).parents[2] / "docs" / page).read_text(encoding="utf-8")
    return re.search(rf"(?s)```{kind}\n(.*?)\n```", text)[1].replace("⇥", "\t")


def example(page):
    thread = parse_thread(block(page, "thread").encode())
    report = audit([thread])
    assert (report.verdict, len(report.rolls)) == ("verified", 1), explained(report)
    return thread.posts


def totals(report):
    return [roll.total for roll in report.rolls if roll.total]


def test_the_second_verifier_stands_alone():
    assert "gm_assist" not in Path(verifier.__file__).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["quick", "classic", "busy", "free", "satasupe"])
def test_it_agrees_with_the_audit(request, name):
    honest = request.getfixturevalue(name)
    assert sorted(verify(honest.posts)) == sorted(totals(honest.audit(honest.posts)))


@pytest.mark.parametrize(
    "settings",
    [
        {"play.chance": "trip_comma", "play.hidden": "digest", "play.repeat_after": "7"},
        {"play.chance": "seconds", "play.templates": "full"},
        {"play.chance": "comma_reversed"},
        {"play.chance": "comma_doubles"},
    ],
    ids=lambda settings: settings["play.chance"],
)
def test_it_knows_the_other_house_rules(tmp_path, settings):
    with table_at(tmp_path, settings=settings) as table:
        table.approve()
        table.reply("21")
        table.do(actions.pause)
        table.approve()
        assert verify(table.posts) == totals(table.audit()) != []


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (r"＝\d+", "＝1", "wrong working"),
        (r"(表 \d+＋\d+→)", r"\g<1>1", "wrong working"),
        (r"([≦＞]) 55", r"\1 56", "wrong working"),
        (r"#\d\d.", "#00_", "abandoned"),
        (r"(#\d\d).", r"\1Z", "wrong key"),
        (r" \w{4}\n", " aaaa\n", "wrong mark"),
    ],
)
def test_it_catches_a_cheating_gm(quick, old, new, fault):
    with pytest.raises(AssertionError, match=fault):
        verify(quick.cheated(quick.gm_posts[1], old, new))


def test_it_catches_an_altered_copy(quick):
    post = quick.gm_posts[1]
    for posts, fault in (
        (quick.changed(post, body=post.body.replace("情報収集", "休憩")), "wrong signature"),
        (quick.changed(post, trip="AAAAAAAAAAAA"), "missing"),
        (quick.changed(quick.chatter, body="64で"), "passed over"),
        (quick.changed(quick.counted[0], body="64で"), "misread"),
    ):
        with pytest.raises(AssertionError, match=fault):
            verify(posts)


def test_the_page_has_every_house_phrase():
    for rule, value, usual, phrase in PHRASES:
        said = getattr(announced([phrase.format(7)]), rule)
        assert str(said).lower() == value.format(7)
        assert bool(usual) == (value == "{}" or said == getattr(announced([]), rule))
    for rule in {rule for rule, *_ in PHRASES}:
        listed = {value for name, value, *_ in PHRASES if name == rule}
        assert set(getattr(PlayRules.model_fields[rule].annotation, "__args__", ())) <= listed


def test_the_worked_example():
    posts = example("record.md")
    assert len(verify(posts)) == 1
    first, last = ([found.item for found in read_post(post.body)] for post in (posts[0], posts[-1]))
    shown = sha256(block("record.md", "covered").encode()).digest()
    assert encode(shown) == with_post(first[-1].signature, last)


def test_the_worked_example_of_version_1():
    posts = example("record-1.md")
    sealed, signed = (sha256(block("record-1.md", kind).encode()).digest() for kind in ("sealed", "signed"))
    assert encode(sealed[:20]) in posts[0].body
    assert signed == record_1.tagged(posts[-1].body).digest(re.search("▼公開鍵　(.*)", posts[0].body)[1])
