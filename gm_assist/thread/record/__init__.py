"""The public record: how moves are spelt in the GM's posts, and how a post is known to be the GM's.

Threads outlive releases, so nothing may change within a version. `v2` (docs/record.md) is read and written.
`v1` (docs/record-1.md) is only read, and only through `editions`. Both fill a `Ledger`.
"""
