"""A campaign on a practice board, played one step at a time."""

from contextlib import contextmanager
from itertools import count
from pathlib import Path

from gm_assist.audit import audit
from gm_assist.boards.sources import parse_thread
from gm_assist.campaign import poller
from gm_assist.campaign.config import Config
from gm_assist.campaign.doing.decisions import decide
from gm_assist.campaign.home import Home
from gm_assist.campaign.sending import outbox
from gm_assist.campaign.status import status
from gm_assist.campaign.view import view
from gm_assist.cli.rehearsal import Stage, stage_on
from gm_assist.i18n import translate
from gm_assist.practice.board import PracticeBoard
from gm_assist.practice.bots import Bots, Evening

CAVE = str(Path(__file__).with_name("cave.toml"))


def config(**gm):
    return Config.model_validate({"gm": {"trip_key": "test-gm"} | gm, "board": {"post_interval": 0}})


class Table(Stage):
    @property
    def seen(self):
        return view(self.campaign)

    @property
    def status(self):
        return status(self.campaign)

    @property
    def posts(self):
        return self.board.posts(self.url)

    @property
    def draft(self):
        return "\n".join(part.body for part in self.seen.draft.parts)

    def do(self, action, *arguments, **named):
        return action(self.campaign, self.seen.serial, *arguments, **named)

    def approve(self):
        self.do(outbox.approve)
        outbox.deliver(self.campaign)

    def decide(self, option=None):
        self.do(decide, option)
        outbox.deliver(self.campaign)

    def poll(self):
        poller.poll(self.campaign)

    def say(self, body, who="a", name="", seconds=20):
        """A reader posts. Returns the post's number."""
        self.evening.time += seconds
        return self.board.post(self.url, body, name=name, who=who)

    def reply(self, *bodies):
        numbers = [self.say(body, who=f"reader{index}") for index, body in enumerate(bodies)]
        self.poll()
        return numbers[-1]

    def reply_for(self, total):
        """Answer the open roll so that it comes to `total`, as only the GM could."""
        with self.campaign.transaction() as tx:
            ask = tx.published.open_asks[-1]
            key = tx.key_of(ask, tx.asked(ask))
        return self.reply(str((total - int(key[:2])) % 100 or 100))

    def step(self):
        assert next(self.steps) < 600, f"the campaign is stuck: {self.status}"
        return super().step()

    def until(self, reached):
        while not reached(self.seen):
            assert self.step(), "the campaign ended first"

    def reopen(self, config=None):
        self.home.close()
        self.home.config = config or self.home.config
        self.campaign = self.home.open(self.campaign.name)

    def threads(self):
        return [parse_thread(self.board.raw(url)) for url in self.board.urls()]

    def audit(self):
        return audit(self.threads(), scenarios=self.campaign.store.scenarios())

    def finish(self, verdict="verified"):
        """Play to the end. Every game that is played is also audited."""
        self.until(lambda seen: seen.phase == "finished")
        report = self.audit()
        assert report.verdict == verdict, explained(report)
        assert report.replayed
        return report


def explained(report):
    return "\n".join(f"{f.severity} {f.post}: {translate(f.message, 'en')}" for f in report.findings)


def codes(report, severity=None):
    return [finding.code for finding in report.findings if severity in (None, finding.severity)]


@contextmanager
def table_at(folder, protocol="dat", seed=1, scenario=CAVE, settings=None, gm=None, **board_options):
    evening = Evening()
    with (
        PracticeBoard(protocol, seed=seed, clock=evening, **board_options) as board,
        Home(folder, config(**gm or {})) as home,
    ):
        table = Table(
            **vars(
                stage_on(
                    board,
                    Bots(board, seed, evening),
                    home,
                    scenario,
                    seed,
                    {"play.hidden": "digits"} | (settings or {}),
                )
            )
        )
        table.evening, table.steps = evening, count()
        yield table
