import pytest

from tests.thread.open_table.posts import FILES, labelled, understood

POSTS = {f"{file}:{name}": post for file, posts in FILES.items() for name, post in posts.items()}


@pytest.mark.parametrize("name", POSTS)
def test_a_post_is_understood_as_labelled(name):
    assert understood(POSTS[name]) == labelled(POSTS[name])
