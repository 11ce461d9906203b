"""Somebody else's skeleton: any hierarchy of named joints."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass(frozen=True, eq=False)
class Rig:
    """Nodes in an order that lists parents first. A tip, which only marks where a bone ends, has an empty name."""

    names: tuple[str, ...]
    parents: tuple[int, ...]
    offsets: np.ndarray

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.names]
        for node, parent in enumerate(self.parents):
            if parent >= 0:
                children[parent].append(node)
        return children

    @cached_property
    def lineages(self) -> list[tuple[int, ...]]:
        """For each node, the nodes from the root down to it."""
        lineages: list[tuple[int, ...]] = []
        for node, parent in enumerate(self.parents):
            lineages.append((*lineages[parent], node) if parent >= 0 else (node,))
        return lineages

    @cached_property
    def rest_pose(self) -> np.ndarray:
        """(nodes, 3): the positions with no joint turned, which in many rigs is no pose that a body can take."""
        places = self.offsets.copy()
        for node, parent in enumerate(self.parents[1:], start=1):
            places[node] += places[parent]
        return places

    def is_under(self, node: int, ancestor: int) -> bool:
        """Whether the node is the ancestor or hangs from it."""
        return ancestor in self.lineages[node]

    def fork(self, first: int, second: int) -> int:
        """The last node that both hang from."""
        return max(set(self.lineages[first]) & set(self.lineages[second]))

    def between(self, ancestor: int, node: int) -> tuple[int, ...]:
        """The nodes below the ancestor, down to and including the node."""
        return self.lineages[node][len(self.lineages[ancestor]) :]

    def below(self, ancestor: int) -> list[int]:
        return [node for node in range(ancestor + 1, len(self.names)) if self.is_under(node, ancestor)]


def depth_first(parents: Sequence[int], root: int) -> Iterator[tuple[int, bool]]:
    """Each bone, and whether it stands for the tip that ends a last bone."""
    waiting = [root]
    while waiting:
        bone = waiting.pop()
        children = [child for child, parent in enumerate(parents) if parent == bone]
        waiting += reversed(children)
        yield bone, False
        if not children:
            yield bone, True
