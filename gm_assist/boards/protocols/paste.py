"""Any other board, or none: the GM carries the text both ways."""

from gm_assist.boards.protocol import Protocol


class Paste(Protocol):
    name = "paste"
    url_form = "{root}"
    has_gaps = True
