"""What a store holds. These outlive releases: a new field needs a default, any other change a migration."""

from datetime import datetime
from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

from gm_assist.boards.exchange import Limits
from gm_assist.campaign.storing.states import CAMPAIGN_STEPS, POST_STEPS, PostState, Standing, stepped
from gm_assist.i18n import LANGUAGES, translate
from gm_assist.messages import Message, message
from gm_assist.rules.play import PlayRules
from gm_assist.thread.moves import Move, Ruling
from gm_assist.thread.open_table import OwnAsk
from gm_assist.thread.referee import Position
from gm_assist.thread.rolls import Result

Note: TypeAlias = dict[str, str]  # a message in each language
StoredMove: TypeAlias = Annotated[Move, Field(discriminator="tag")]


def note(said: Message) -> Note:
    return {language: translate(said, language) for language in LANGUAGES}


def as_message(said: Note) -> Message:
    return message("campaign.noted", **said)


class Stored(BaseModel):
    model_config = ConfigDict(defer_build=True)  # a command builds only the models that it loads


class Setup(Stored):
    """Fixed when the campaign is created."""

    secret: str
    waypoints: list[str]
    game: str
    scenario: str  # the first one's fingerprint
    settings: dict[str, str]
    rules: int
    play: PlayRules
    family: str


class Answer(Stored):
    """What one of the GM's own asks came to."""

    asked_at: int
    subject: str
    value: int | str | list[int | str]  # a list where every reply is taken
    label: str | None
    posts: list[int]


class Verdict(Stored):
    """What a closing rests on, which its move does not hold."""

    ask: int
    counted: list[tuple[int, int]] = []  # thread and post
    claims: list[tuple[str, str]] = []
    winner: str | None = None
    answer: Answer | None = None


class Entry(Stored):
    """A published move, with what came of it."""

    seq: int = 0
    kind: str
    turn: int
    lines: list[str]
    results: list[Result] = []
    verdict: Verdict | None = None
    thread: int = 0
    post: int = 0
    position: Position


class Own(Stored):
    """An ask of the GM's own, with all that their text said of it."""

    ask: OwnAsk
    labels: list[str] = []  # as first listed, where a run-off has fewer
    holds_game: bool = False  # the game asks nothing new until this is settled


class Intent(Stored):
    """Something that the GM did. It is kept until it is published, or they remove it."""

    id: int = 0
    kind: Literal[
        "ruling", "decision", "override", "battle", "undo", "pause", "resume",
        "anchor", "cancel", "nudge", "recap", "one_off", "revision", "text",
    ]  # fmt: skip
    moves: list[StoredMove] = []
    rulings: list[Ruling] = []
    text: str = ""  # an anchor, or words that lost their place in the draft
    reason: str = ""
    own: Own | None = None
    ask: int = 0  # the open ask that it is about
    after: int = 0  # the ask whose drafted result the GM was looking at
    before_result: bool = False
    question: str = ""  # the game's, that it is about
    lapsed: Note | None = None  # why it will never apply


class Drafted(Stored):
    """A stretch of the draft that the product wrote, and the move that it carries, if any."""

    move: StoredMove | None = None
    lines: list[str]
    working: list[str] = []  # in its signed form
    intent: int = 0
    own: Own | None = None
    keyed: bool = False
    after_pick: bool = False  # the GM had a pick to make just before it
    results: list[Result] = []
    verdict: Verdict | None = None


class Held(Stored):
    """Why an intent is not in the draft. Unless it `waits`, it lapses when the draft goes out."""

    why: Note
    waits: bool = False


class Remark(Stored):
    """About some lines of the draft's text, counted from 1. Line 0 is all of it."""

    kind: Literal["record", "ask", "dismissed", "dice", "doubt", "problem", "broken"]
    first: int
    last: int
    note: Note = {}
    key: str = ""  # of the ask that a correction would change
    choices: list[str] = []
    entry: int = 0  # that is broken


class Chain(Stored):
    """How far record 2 has come."""

    used: int = 0  # keys
    skipped: int = 0  # of those, the last few, which the next game post must disown
    why: str = ""
    covered: str = ""
    unsigned: int = 0  # game posts since the last checkpoint
    spelling: int = 0  # how often a word filter has met the next post

    def skip(self, why: str) -> None:
        self.used, self.skipped, self.why = self.used + 1, self.skipped + 1, why


class Part(Stored):
    """One post of the draft."""

    state: PostState = "draft"
    name: str
    mail: str
    body: str
    subject: str | None = None
    lines: list[int] = []  # of the draft's text
    entries: list[int] = []
    asks: list[Drafted] = []  # found in the GM's text
    chain: Chain | None = None  # once it is out; None for a story post
    side: bool = False
    continues: int | None = None  # the old thread's last post that counts
    after: int = 0  # the thread's last post when it was drafted
    sent_at: float = 0
    waits: int = 0
    held_at: int | None = None  # the thread's last post when the board asked for others' posts first
    agreed: bool = False
    page: str = ""  # the consent page, as text

    def become(self, state: PostState) -> None:
        self.state = stepped(POST_STEPS, self.state, state)


class Draft(Stored):
    entries: list[Drafted] = []
    text: str = ""  # the entries' lines, as the GM has edited them
    page: int | None = None  # of the queue, which stands in while there is nothing else to post
    corrections: dict[str, str] = {}
    asking: int = 0  # how many of the entries' last lines put the game's ask
    position: Position | None = None
    before_result: Position | None = None
    closings: list[StoredMove] = []  # what the replies came to when it was made
    held: dict[int, Held] = {}
    remarks: list[Remark] = []
    parts: list[Part] = []
    made_for: str = ""  # the GM's settings and templates

    @property
    def written(self) -> list[str]:
        return [line for entry in self.entries for line in entry.lines]

    def remarked(self, *kinds: str) -> list[Remark]:
        return [remark for remark in self.remarks if remark.kind in kinds]


class Asked(Stored):
    """Where an open ask landed."""

    ask: int
    thread: int
    number: int
    sign: int  # of its post
    key: int = 0
    side: bool = False
    own: Own | None = None
    last_winner: str | None = None
    claimed: list[tuple[str, str]] = []  # replies that a later ask took
    seen_at: float
    cursor: str | None  # from before it, for reading its replies again


class Place(Stored):
    """One of the campaign's threads."""

    url: str
    limits: Limits
    title: str = ""
    cursor: str | None = None
    first: int = 0  # post numbers: where we arrived,
    last: int = 0  # and the last, or once the campaign has moved on the last that counts
    size: int = 0
    archived: bool = False  # or stopped, or gone
    cap: int | None = None  # the thread's own, in place of the board's
    size_cap: int | None = None


class Moving(Stored):
    """The next post goes to a new thread: one to be created under `title`, or the one at `url`."""

    title: str
    url: str | None = None
    by_choice: bool = False
    request: Literal["drafted", "out"] | None = None  # for a reader to start it


class Earlier(Stored):
    """How far record 1 came, in a campaign that has not yet left it."""

    posted: int
    link: str
    frozen: bool = False  # the draft's parts are still in that record


class Run(Stored):
    """Pages that go out on one approval."""

    interval: float
    paused: bool = False


class Pace(Stored):
    next_post: float = 0
    signpost: int = 0  # tries left at leaving a link to the new thread in the old
    run: Run | None = None


class Polling(Stored):
    offline: bool = False  # the GM pastes the thread
    tried_at: float = 0
    next: float = 0
    last: float | None = None
    rechecked: float = 0
    failures: int = 0
    board_time: datetime | None = None
    trouble: Note | None = None  # until the next good poll


class Progress(Stored):
    serial: int = 0  # rises whenever what the GM is asked to act on changes
    standing: Standing = "playing"
    behind: Note = {}  # why, while that is the standing
    places: list[Place]
    moving: Moving | None = None
    offered: list[str] = []  # threads that may be the next
    chain: Chain = Field(default_factory=Chain)
    family: str | None = None  # of the trips that the board has shown, where it is not the one expected
    earlier: Earlier | None = None
    asked: list[Asked] = []
    last_winner: str | None = None
    intents: list[Intent] = []
    intended: int = 0  # the last one's id
    draft: Draft = Field(default_factory=Draft)
    pace: Pace = Field(default_factory=Pace)
    polling: Polling = Field(default_factory=Polling)
    backed_up: int = 0  # how far the campaign had come at the last rolling backup
    notice: Note | None = None  # until the GM's next action
    told: str = ""  # the key of its last message, by which the console offers the next step

    def become(self, standing: Standing) -> None:
        self.standing = stepped(CAMPAIGN_STEPS, self.standing, standing)


class Counter(Stored):
    value: int | str
    low: int | None = None
    high: int | None = None
    secret: bool = False


class Sheet(Stored):
    """The GM's own. None of it is published, but for what their text calls up."""

    counters: dict[str, Counter] = {}
    tables: dict[str, str] = {}
    notes: str = ""
    rolled: list[str] = []  # the latest dice in their text, so that a second try leaves a trace
    picks: dict[str, bool] = {}  # replies added to the まとめ or dropped from it, by `thread-number`


class Page(Stored):
    """A prepared post."""

    id: int = 0
    text: str
    option: str = ""  # it goes out only if the last ask came to this
    corrections: dict[str, str] = {}
    unused: bool = False  # another option was chosen
