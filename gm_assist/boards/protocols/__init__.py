"""Every kind of board, in the order in which a URL or a saved file is offered to them."""

from gm_assist.boards.protocol import Protocol
from gm_assist.boards.protocols import dat, paste, shitaraba

_ALL: list[Protocol] = [
    shitaraba.Shitaraba(),
    dat.Dat(),
    paste.Paste(),
]
PROTOCOLS = {protocol.name: protocol for protocol in _ALL}
