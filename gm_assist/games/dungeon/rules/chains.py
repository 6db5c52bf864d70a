"""Which entries bring which: the graph behind loops of effects and unused entries."""

from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import TypeAlias

from gm_assist.games.dungeon.rules.effects import Effects
from gm_assist.games.dungeon.rules.names import ANY, POOLS, fault

Node: TypeAlias = tuple[str, str]  # the effect that brings an entry, and its name
Pools: TypeAlias = Mapping[str, tuple[str, ...]]  # what one area offers for each kind of "any"
# Far more than one post can tell, and it bounds both the depth of a step and the time that it takes.
LONGEST_CHAIN = 60


def calls(effects: Effects) -> Iterator[Node]:
    """The names as they are written, `any` among them."""
    for key, value in effects.steps:
        if key == "check":
            yield from calls(value.success)
            yield from calls(value.failure)
        elif key in ("battle", "npc", "item", "event", "join"):
            yield key, value


def candidates(node: Node, pools: Pools) -> list[Node]:
    key, name = node
    if name != ANY and name not in POOLS:
        return [node]
    return [(key, each) for each in pools[key if name == ANY else name]]


def refuse_loops(entries: Mapping[Node, Effects], areas: Sequence[Pools]) -> None:
    """An item is found only once, but a loop through one is refused too: the GM may take it away."""
    direct = {node: list(calls(effects)) for node, effects in entries.items()}
    graph = dict(direct)
    for node in dict.fromkeys(call for found in direct.values() for call in found if call not in direct):
        pooled = (each for pools in areas for each in candidates(node, pools))
        graph[node] = [each for each in dict.fromkeys(pooled) if each != node]
    try:
        order = list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        raise fault("scenario.loop", names=" → ".join(name for _, name in reversed(error.args[1]))) from None
    size: dict[Node, int] = {}
    for node in order:
        sizes = [size[each] for each in graph[node]]
        size[node] = 1 + sum(sizes) if node in direct else max(sizes, default=0)
        if size[node] > LONGEST_CHAIN:
            raise fault("scenario.long_chain", name=node[1], most=LONGEST_CHAIN)
