"""The public record: how moves are spelt in the GM's posts, and how a post is known to be the GM's.

Threads outlive releases, so nothing may change within a version; docs/record.md is the specification.
New posts are written in `v2`. `v1` is only read, and only through `editions`.
"""
