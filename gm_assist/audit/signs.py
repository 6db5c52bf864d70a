"""What a reader should hear of although it breaks no line of the record."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from gm_assist.audit.answers import Answers
from gm_assist.audit.finding import Campaign
from gm_assist.audit.reach import Reach
from gm_assist.messages import message
from gm_assist.thread.moves import Settle
from gm_assist.thread.post import Post
from gm_assist.thread.record.ledger import At, GamePost

_OWN_DICE = re.compile(r"【[^【】:\n]{0,40}[dD][^【】:\n]{1,40}:[^【】\n]{1,80}】")


def is_leaked(key: str, asking: GamePost, waiting: Sequence[Post], reply: At) -> bool:
    earlier = (post for post in (asking.at.post, *waiting) if post.stamp < reply.post.stamp)
    is_implied = asking.exposed is not None and asking.exposed.place < reply.place
    return is_implied or any(key[:8] in post.name + post.mail + post.body for post in earlier)


def report_left_behind(answers: Answers, reach: Reach) -> None:
    """The GM says where the old thread stops counting, and could stop it above an unlucky reply."""
    asked, closed = answers.asked, answers.closed.at
    if asked.thread < closed.thread:
        case = replace(answers.case, window=reach.window(asked, closed, uncut=True), rulings=())
        uncut = replace(answers, case=case)
        if any(reach.is_cut_off(uncut.at(post)) for post, _ in case.resolution.counted):
            answers.campaign.find("notice", message("audit.left_behind", others=uncut.passed_over()), closed)


def report_renumbering(campaign: Campaign, settled: Sequence[tuple[Answers, Settle]]) -> None:
    """A removed post moves every later reply alike, until the removal. One that moved alone is suspect.

    A mark shows whether the post stood inside a wait. Without one, it may have, where the shift begins.
    """
    shifts = [0, *(answers.shift for answers, _ in settled), 0]
    for at, (answers, move) in enumerate(settled, 1):
        if shifts[at] > shifts[at - 1]:
            is_harmless = move.mark and shifts[at + 1] >= shifts[at]
            what = message("audit.renumbered", was=move.taken[-1].number)
            campaign.find("notice" if is_harmless else "warning", what, answers.closed.at)


def report_own_dice(campaign: Campaign, is_gm: Callable[[Post], bool]) -> None:
    for at in campaign.ledger.everything():
        if "【" in at.post.body and is_gm(at.post) and (dice := _OWN_DICE.findall(at.post.body)):
            campaign.find("notice", message("audit.own_dice", dice="".join(dice[:10])), at)
