"""Two saved copies of one thread: the later is audited, and the earlier shows what was removed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from gm_assist.audit.report import Finding
from gm_assist.messages import message
from gm_assist.thread.post import Post, Thread
from gm_assist.thread.text import fold, unlinked


@dataclass(slots=True)
class Source:
    title: str
    posts: list[Post]
    url: str | None
    removed: list[Post] = field(default_factory=list)

    def findings(self, index: int) -> list[Finding]:
        return [
            Finding(
                "notice", message("audit.removed", date=post.date, text=excerpt(post)), post.number, index
            )
            for post in self.removed
        ]


def excerpt(post: Post) -> str:
    text = " ".join(post.body.split())
    return text if len(text) <= 40 else f"{text[:39]}…"


def _identity(post: Post) -> tuple[str, str | None, str]:
    return post.stamp, post.id, unlinked(post.body)


def merge_copies(threads: Sequence[Thread], urls: Sequence[str | None]) -> list[Source]:
    given = [Source(thread.title, thread.posts, url) for thread, url in zip_longest(threads, urls) if thread]
    if len(given) < 2:
        return given
    # Of two that end alike, the one with fewer posts left is the later.
    given.sort(
        key=lambda source: (_end(source), -sum(not post.deleted for post in source.posts)), reverse=True
    )
    merged: list[tuple[Source, set[tuple[str, str | None, str]]]] = []
    for source in given:
        identities = {_identity(post): post for post in source.posts if not post.deleted}
        for later, held in merged:
            titles_differ = source.title and later.title and fold(source.title) != fold(later.title)
            if not titles_differ and not held.isdisjoint(identities):
                later.removed += [post for identity, post in identities.items() if identity not in held]
                later.url = later.url or source.url
                held.update(identities)
                break
        else:
            merged.append((source, set(identities)))
    return [source for source, _ in merged]


def _end(source: Source) -> str:
    return max((post.stamp for post in source.posts), default="")
