"""Every kind of board, in the order in which a URL or a saved file is offered to them."""

from gm_assist.boards.protocol import Protocol
from gm_assist.boards.protocols import animanch, dat, paste, shitaraba

_ALL: list[Protocol] = [
    shitaraba.Shitaraba(),
    dat.Dat(),
    animanch.Animanch(),
    paste.Paste(),
]
PROTOCOLS = {protocol.name: protocol for protocol in _ALL}
