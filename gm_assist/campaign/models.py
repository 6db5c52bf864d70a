"""What a store holds. These outlive releases: a new field needs a default, any other change a migration."""

from datetime import datetime
from typing import Any, Literal, TypeAlias

from pydantic import BaseModel

from gm_assist.boards.limits import Limits
from gm_assist.i18n import LANGUAGES, translate
from gm_assist.messages import Message
from gm_assist.rules.play import PlayRules
from gm_assist.thread.referee import Position
from gm_assist.thread.telling import Result

Note: TypeAlias = dict[str, str]  # a message in each language


def note(message: Message) -> Note:
    return {language: translate(message, language) for language in LANGUAGES}


class Setup(BaseModel):
    """Fixed when the campaign is created."""

    secret: str
    scenario: dict[str, Any]
    settings: dict[str, str]
    rules: int
    play: PlayRules
    family: str


class Entry(BaseModel):
    """A move in the journal, with what came of it."""

    seq: int = 0
    kind: str
    action: int  # entries of one action are undone together
    turn: int
    move: list[str]
    lines: list[str]
    facts: list[Any] = []
    results: list[Result] = []
    position: Position


class Place(BaseModel):
    """One of the campaign's threads."""

    url: str
    limits: Limits
    title: str = ""
    cursor: str | None = None
    last: int = 0  # post number; once the campaign has moved on, the last that counts
    size: int = 0
    archived: bool = False


class Part(BaseModel):
    """One post of the draft.

    draft → approved → sending → posted → seen, or draft → manual → seen. `sending` is committed before the
    POST, so after a crash the post is looked for and never sent again unasked: it is `unknown`.
    """

    state: Literal["draft", "approved", "manual", "consent", "sending", "posted", "unknown", "seen"] = "draft"
    name: str
    mail: str
    body: str
    subject: str | None = None
    signature: str
    link: str
    sent_at: float = 0
    waits: int = 0
    agreed: bool = False
    page: str = ""  # the consent page, as text


class Asked(BaseModel):
    """Where the last ask landed."""

    thread: int
    tag: int
    stamp: str
    seen_at: float
    cursor: str | None  # from before it, for reading its replies again


class Moving(BaseModel):
    """The next post goes to a new thread: one to be created under `title`, or the one at `url`."""

    title: str
    url: str | None = None
    by_choice: bool = False


class Progress(BaseModel):
    revision: int = 0  # rises whenever what the GM is asked to act on changes
    places: list[Place]
    moving: Moving | None = None
    signpost: int = 0  # tries left at leaving a link to the new thread in the old

    posted: int = 0  # signed posts seen
    link: str
    asked: Asked | None = None
    rulings: list[str] = []

    batch: int = 0  # drafts published
    parts: list[Part] = []
    stories: dict[str, str] = {}
    shown: list[str] = []  # fixed lines of the draft that are already out
    anchor: str | None = None  # the GM's, for the coming ask
    drafted_for: str = ""  # the GM's settings when the draft was made

    restored: bool = False  # nothing may be posted until the thread has been read
    behind: bool = False  # the thread holds posts of ours that we cannot follow
    backed_up: int = 0  # turn

    finished: bool = False  # over, and all of it out: nothing is left to poll for
    tried_at: float = 0
    next_poll: float = 0
    next_post: float = 0
    last_poll: float | None = None
    last_recheck: float = 0
    failures: int = 0
    board_time: datetime | None = None
    trouble: Note | None = None  # until the next good poll
    notice: Note | None = None  # until the GM's next action
