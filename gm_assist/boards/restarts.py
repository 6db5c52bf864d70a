"""Where a summary site's article goes on into the next thread, whose numbers start again."""

from bisect import bisect_left, insort
from collections.abc import Sequence
from itertools import pairwise

from gm_assist.thread.post import Post

_SURE_RUN = 3  # a body seldom quotes so many headers


def runs(posts: Sequence[Post]) -> list[slice]:
    """One for each thread. Such sites also move replies up, but in one thread numbers rise with time."""
    starts, numbers = [0], list[int]()
    seen: dict[int, Post] = {}
    for index, post in enumerate(posts):
        if numbers and post.number < numbers[-1]:
            above = seen[numbers[bisect_left(numbers, post.number)]]
            if _starts_again(post, above, numbers[-1], posts[index + 1 : index + _SURE_RUN]):
                starts.append(index)
                numbers, seen = [], {}
        if post.number not in seen:
            seen[post.number] = post
            insort(numbers, post.number)
    return [slice(start, end) for start, end in pairwise([*starts, len(posts)])]


def _starts_again(post: Post, above: Post, highest: int, following: Sequence[Post]) -> bool:
    """`above` is the post so far that has its number, or the next higher."""
    if not (post.time and above.time) or (post.date, post.id) == (above.date, above.id):
        return False
    if following and following[0].number == highest + 1:  # the thread goes on, so a player typed this
        return False
    if post.time > above.time:
        return bool(following) or post.number == 1
    # An older thread may come second.
    return (
        post.number == above.number == 1 and sum(each.number < highest for each in following) == _SURE_RUN - 1
    )
