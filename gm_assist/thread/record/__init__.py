"""The public record: the fixed lines of the GM's posts, and the tags that sign them.

Threads outlive releases, so nothing here may change within a record version. docs/fairness.md is the
specification.
"""

VERSION = 1
