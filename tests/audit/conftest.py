from dataclasses import dataclass

import pytest
from gm_assist.campaign.keys import Keys
from gm_assist.thread.record.signing import FIRST_LINK, sign, tagged

from gm_assist.audit import audit
from gm_assist.thread.post import Thread
from tests.harness import table_at


@dataclass
class Honest:
    """A finished campaign's thread, and the means to cheat on it."""

    posts: list
    keys: Keys
    scenario: dict

    @property
    def gm_posts(self):
        return [post for post in self.posts if tagged(post.body)]

    def having(self, text):
        return [post for post in self.gm_posts if text in post.body]

    def changed(self, post, **fields):
        return [other._replace(**fields) if other == post else other for other in self.posts]

    def resigned(self, posts):
        """As a cheating GM would have posted them."""
        number, link, result = 0, FIRST_LINK, []
        for post in posts:
            if tagged(post.body):
                body, number = post.body.rpartition("\n")[0], number + 1
                signed = sign(self.keys.signer, number, link, body)
                post, link = post._replace(body=f"{body}\n{signed.tag}"), signed.link(self.keys.public)
            result.append(post)
        return result

    def audit(self, posts, replay=True, **options):
        return audit([Thread("試し", posts)], scenario=self.scenario if replay else None, **options)


@pytest.fixture(scope="session", params=[("dat", "quick"), ("shitaraba", "classic")], ids=lambda p: p[0])
def honest(request, tmp_path_factory):
    protocol, pace = request.param
    settings = {"play.pace": pace, "areas[0].length": "7", "rules.check_rate": "55"}
    with table_at(tmp_path_factory.mktemp("honest"), protocol, seed=3, settings=settings) as table:
        table.approve()
        table.reply("ksk", "おお", "21")
        table.finish()
        return Honest(table.posts, table.campaign.keys, table.campaign.setup.scenario)
