"""Honest threads of each record, and the means to cheat on them."""

import gzip
import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from unittest.mock import patch

from gm_assist.audit import audit
from gm_assist.boards.sources import parse_thread
from gm_assist.campaign.home import Home
from gm_assist.campaign.storing.keys import Keys
from gm_assist.thread.hashing import encode
from gm_assist.thread.post import Post, Thread
from gm_assist.thread.record.editions import record_1
from gm_assist.thread.record.v2.grammar import Checkpoint, read_post
from gm_assist.thread.record.v2.signing import checkpoint_digest, with_post
from gm_assist.thread.trips import trip
from tests.harness import config, explained

FROZEN = Path(__file__).parents[1] / "fixtures" / "v1"
# But for the version of the record: a later one is refused, which has a test of its own.
FIELD = re.compile(
    r"(?<!記録)[0-9A-Za-z][0-9A-Za-z+/]*|成功(?!率)|失敗|[≦＞](?= \d+[ 　])|(?<=[【《])[^】》]+|(?<=「)[^」]+"
)
SWAPS = {"成功": "失敗", "失敗": "成功", "≦": "＞", "＞": "≦"}


def spoil(field, random):
    if field in SWAPS:
        return SWAPS[field]
    at = random.randrange(len(field))
    old = field[at]
    new = str((int(old) + 1) % 10) if old.isdecimal() else "X" if old != "X" else "Y"
    return field[:at] + new + field[at + 1 :]


def spoils(post, spans, random):
    """The post's body with each field in the matches of `spans` changed in turn."""
    for span in re.finditer(spans, post.body, re.MULTILINE):
        for field in FIELD.finditer(post.body, *span.span()):
            yield post.body[: field.start()] + spoil(field[0], random) + post.body[field.end() :]


def renumbered(posts):
    return [post._replace(number=number) for number, post in enumerate(posts, 1)]


def assert_caught(report, *numbers, verdicts=("failed", "unverifiable")):
    assert report.verdict in verdicts, (numbers, explained(report))
    assert {finding.post for finding in report.findings} & set(numbers), (numbers, explained(report))


@dataclass
class Honest:
    posts: list
    keys: Keys
    scenarios: list

    def having(self, pattern):
        return [post for post in self.gm_posts if re.search(pattern, post.body)]

    def after(self, post):
        return next(other for other in self.gm_posts if other.number > post.number)

    @cached_property
    def gm_posts(self):
        return list(filter(self.is_ours, self.posts))

    @cached_property
    def counted(self):
        numbers = {int(n) for post in self.gm_posts for n in re.findall(self.CITE, post.body)}
        return [post for post in self.posts if post.number in numbers]

    @cached_property
    def chatter(self):
        """The first post that stands between a roll's ask and its counted reply."""
        following = (self.posts[ask.number] for ask in self.having(self.ROLL))
        return next(post for post in following if post not in (*self.counted, *self.gm_posts))

    def changed(self, post, **fields):
        return [other._replace(**fields) if other == post else other for other in self.posts]

    def without(self, post):
        return [other for other in self.posts if other != post]

    def cheated(self, post, old, new):
        """As a GM would have posted and signed it."""
        body = re.sub(old, new, post.body, count=1)
        assert body != post.body
        return self.resigned(self.changed(post, body=body))

    def audit(self, posts, replay=True, **options):
        with patch("gm_assist.audit.replaying.bundled_as", return_value=None):
            return audit([Thread("試し", posts)], scenarios=self.scenarios if replay else (), **options)


class Record1(Honest):
    RECORD, WORKING = r"^[▼◇].*", r"^▼(?:出目|表の出目|ダイス|判定|封印).*"
    CITE, ROLL, SUM = r"▼採用　>>(\d+)", "▼封印", "▼出目.*"

    @classmethod
    def frozen(cls, name, folder):
        with Home(folder, config()) as home:
            with home.adding("old", gzip.decompress((FROZEN / name / "campaign.sqlite.gz").read_bytes())):
                pass
            campaign, (saved,) = home.open("old"), (FROZEN / name).glob("thread-*")
            return cls(parse_thread(saved.read_bytes()).posts, campaign.keys, campaign.store.scenarios())

    def is_ours(self, post):
        return bool(record_1.tagged(post.body))

    def resigned(self, posts):
        link, result = "0", []
        for post in posts:
            if claim := record_1.tagged(post.body):
                digest = claim._replace(previous=link).digest(self.keys.public)
                tag = f"▼署名　{claim.number}.{link}.{self.keys.sign(digest)}"
                post, link = post._replace(body=re.sub("▼署名.*", tag, post.body)), encode(digest[:12])
            result.append(post)
        return result


class Record2(Honest):
    WORKING = (
        r"(?:(?<=>>\d)|(?<=>>\d\d))[　「].*#.*|^\d+＋.*|D\d+\[.*?\]|成功率[\d％／]+(?=　↓(?!.*\n※安価【))"
    )
    RECORD = rf"^(?:[▼※]|>>)[^（\n]*|^.*?#.*|{WORKING}|^【.*?↓\d(?!.*\n※安価【)|\d【.*?】|(?<=は)《.*?》"
    CITE, ROLL, SUM = r">>(\d+).*#", r"【.*】成功率.*↓", r"\d+＋\d+＝.*?！"

    @classmethod
    def of(cls, table):
        return cls(table.posts, table.campaign.keys, table.campaign.store.scenarios())

    @cached_property
    def trips(self):
        (own,) = {trip for post in self.posts for trip in re.findall("※GMの酉は◆(.*)", post.body)}
        return {post.trip for post in self.posts if post.name.startswith("GM")} - {None, own}

    def is_ours(self, post):
        return post.trip in self.trips

    def resigned(self, posts):
        covered, result = "", []
        for post in posts:
            if self.is_ours(post):
                items = [found.item for found in read_post(post.body)]
                covered = with_post(covered, items)
                for mark in (item for item in items if isinstance(item, Checkpoint)):
                    covered = self.keys.sign(
                        checkpoint_digest(self.keys.public, covered, mark.counter, mark.final)
                    )
                    post = post._replace(body=post.body.replace(mark.signature, covered))
            result.append(post)
        return result

    def until(self, post):
        """The live thread, as it stood after that post."""
        return replace(self, posts=self.posts[: post.number])

    def trip_of(self, key):
        return trip(key, re.search(r"・酉 (\S+)", self.gm_posts[0].body)[1])

    def key_of(self, post):
        return self.keys.key(self.gm_posts.index(post) + 1)

    def then(self, *posts):
        """With more posts, each a body and the key that it is under. One under no key is a reader's."""
        more = []
        for body, key in posts:
            name, id = ("GM", self.gm_posts[0].id) if key else ("名無しさん", f"reader{len(more)}")
            number = len(self.posts) + len(more) + 1
            date = f"2026/01/11(日) 09:{number:02}:00"
            more.append(Post(number, name, key and self.trip_of(key), id, date, body))
        return replace(self, posts=[*self.posts, *more])
