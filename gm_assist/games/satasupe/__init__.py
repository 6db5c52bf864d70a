"""サタスペ on a thread: its wording, and the reader of its actions."""
