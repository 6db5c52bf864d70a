"""What the GM is asked: by the rules, by a doubtful reply, or by a post that may or may not be out."""

from dataclasses import dataclass
from typing import Literal

from gm_assist.campaign.anchoring import cancel, closing_entry, is_live, live_case, review
from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.desk import Desk
from gm_assist.campaign.drafting import carry_on
from gm_assist.campaign.listening import listen
from gm_assist.campaign.outbox import withdraw
from gm_assist.messages import UserError
from gm_assist.rules.engine import Decide
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Option
from gm_assist.thread.record import lines as kinds
from gm_assist.thread.settling import Case
from gm_assist.thread.text import fold, one_line

SKIP = "skip"
_WHY_AGAIN = {"ask_deleted": "安価のレスが削除されたため", "expired": "締切までに回答がなかったため"}
_SURELY_LOST = 30  # seconds after a send, past any cache or slow answer
_LONGEST_ANSWER = 400  # characters


@dataclass(frozen=True, slots=True)
class Decision:
    kind: Literal["rules", "ruling", "pick", "paused", "consent", "unknown", "ask_deleted", "expired"]
    options: tuple[Option, ...]
    suggestion: str
    free: bool = False
    text: str = ""  # the subject, the doubtful reply or the consent page
    post: Post | None = None

    def is_word(self, option: Option) -> bool:
        """The catalogues explain a word as `decision.<word>`. Other options are the game's, or values."""
        return option.label == SKIP if self.kind == "ruling" else self.kind not in ("rules", "pick")


def _words(*words: str) -> tuple[Option, ...]:
    return tuple(map(Option, words))


def pending_decision(desk: Desk) -> Decision | None:
    part, referee = desk.next_part, desk.referee
    if part and part.state == "consent":
        return Decision("consent", _words("agree", "withdraw"), "agree", text=part.page)
    if part and part.state == "unknown":
        lost = (desk.progress.last_poll or 0) > part.sent_at + _SURELY_LOST
        return Decision("unknown", _words("look", "resend", "withdraw"), "resend" if lost else "look")
    if part:
        return None
    if referee.position.paused and referee.question:
        return Decision("paused", _words("resume"), "resume")
    if isinstance(referee.question, Decide) and (menu := referee.menu()):
        return Decision("rules", menu.options, menu.suggestion, menu.free, referee.subject())
    return _over_replies(live_case(desk)) if referee.position.ask else None


def _over_replies(case: Case | None) -> Decision | None:
    """Nothing here hints at the outcome, so the suggestion for a doubtful reply is always to skip it."""
    if case is None:
        return Decision("ask_deleted", _words("reanchor"), "reanchor")
    resolution = case.resolve()
    if resolution.state == "ambiguous" and resolution.pending:
        post, reading = resolution.pending
        options = _words(*(map(str, reading.candidates) if reading.candidates else case.ask.labels), SKIP)
        return Decision("ruling", options, SKIP, free=True, text=post.body, post=post)
    if resolution.expired:
        return Decision("expired", _words("reanchor"), "reanchor")
    if resolution.state == "pick":
        options = tuple(Option(str(post.number), note=str(value)) for post, value in resolution.counted)
        return Decision("pick", options, options[0].label)
    return None


def decide(campaign: Campaign, revision: int, option: str | None = None) -> None:
    """Without `option`, take the suggestion. Call `deliver` after it, since a post may now be ready to go."""
    with campaign.as_of(revision) as desk:
        if (decision := pending_decision(desk)) is None:
            raise UserError("campaign.no_decision")
        answer = _chosen(decision, option)
        if decision.kind != "unknown":
            _apply(desk, decision, answer)
            return
    listen(campaign)
    with campaign.desk() as desk:
        if desk.progress.revision == revision and answer != "look":  # else it has turned up after all
            _apply(desk, decision, answer)


def _chosen(decision: Decision, option: str | None) -> str:
    text = one_line(option or "") or decision.suggestion
    for listed in decision.options:
        if fold(text).lower() in (fold(name).lower() for name in (listed.label, *listed.aliases)):
            return listed.label
    if decision.kind == "rules" and fold(text) in map(str, range(1, len(decision.options) + 1)):
        return decision.options[int(text) - 1].label
    if not decision.free:
        raise UserError(
            "play.no_such_option", text=text, options="、".join(o.label for o in decision.options)
        )
    return text


def _apply(desk: Desk, decision: Decision, answer: str) -> None:
    if answer == "withdraw" and desk.in_flight:
        withdraw(desk)
    elif part := desk.next_part:
        part.state, part.agreed = "approved", decision.kind == "consent"
        desk.progress.revision += 1
    elif decision.post:
        rule_on(desk, decision.post.number, None if answer == SKIP else answer)
    elif decision.kind == "pick":
        add_ruling(desk, kinds.Picked, int(answer))
    else:
        if decision.kind in _WHY_AGAIN:
            cancel(desk, _WHY_AGAIN[decision.kind])
        else:
            desk.play(
                kinds.Resumed()
                if decision.kind == "paused"
                else kinds.Decided(
                    0, "", desk.referee.run.voice.spell(desk.referee.run.state, desk.referee.question, answer)
                )
            )
        carry_on(desk)


def rule_on(desk: Desk, number: int, value: str | None) -> None:
    """Say what a reply means, or with None that it does not count. The ruling is published."""
    if value is None:
        add_ruling(desk, kinds.Voided, number)
        return
    entry = closing_entry(desk)
    referee = desk.referee_before(entry) if entry else desk.referee
    reading = referee.read(Post(0, "", _trip_of(desk, number), None, "", value))
    if reading.kind != "value":
        raise UserError("campaign.not_an_answer", text=value)
    add_ruling(desk, kinds.ReadAs, number, value=str(reading.value))


def _trip_of(desk: Desk, number: int) -> str | None:
    return _reply(desk, number)[1].trip


def _reply(desk: Desk, number: int) -> tuple[Case, Post]:
    case, entry = live_case(desk) if is_live(desk) else None, closing_entry(desk)
    if case is None or desk.in_flight or (entry and (entry.kind == "cancel" or desk.is_out(entry))):
        raise UserError("campaign.not_waiting")
    if (post := next((post for post in case.window.posts if post.number == number), None)) is None:
        raise UserError("campaign.no_such_reply", number=number)
    return case, post


def add_ruling(desk: Desk, kind: type[kinds.Cite], number: int, **fields: str) -> None:
    """Rulings are only ever added, so one made with the outcome in view is published beside the first."""
    case, post = _reply(desk, number)
    desk.progress.rulings.append(str(case.window.cite(kind, post, True, **fields)))
    if not review(desk):
        desk.progress.revision += 1
