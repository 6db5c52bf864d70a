"""The states of a post and of a campaign. A step that is not listed is refused."""

from collections.abc import Mapping
from typing import Literal, TypeAlias, TypeVar

State = TypeVar("State", bound=str)

PostState: TypeAlias = Literal[
    "draft", "approved", "manual", "consent", "sending", "posted", "unknown", "seen"
]
POST_STEPS: dict[PostState, set[PostState]] = {
    "draft": {"approved", "manual", "seen"},
    "approved": {"sending", "draft", "seen"},
    "manual": {"draft", "seen"},  # the GM pastes it
    # Committed before the POST, so that after a crash the post is looked for, and never sent again unasked.
    "sending": {"posted", "unknown", "consent", "approved", "draft", "seen"},
    "consent": {"approved", "draft", "seen"},
    "posted": {"unknown", "draft", "seen"},
    "unknown": {"approved", "draft", "seen"},
    "seen": set(),
}

Standing: TypeAlias = Literal["playing", "unread", "behind", "finished"]
CAMPAIGN_STEPS: dict[Standing, set[Standing]] = {
    "playing": {"unread", "behind", "finished"},
    "unread": {"playing", "behind"},  # restored: nothing may be posted until the thread has been read
    "behind": {"playing", "unread"},  # the thread holds posts of ours that we cannot follow
    "finished": {"playing", "unread", "behind"},  # over, and all of it out: nothing is left to poll for
}


def stepped(steps: Mapping[State, set[State]], old: State, new: State) -> State:
    if new != old and new not in steps[old]:
        raise AssertionError(f"{old} cannot become {new}")
    return new
