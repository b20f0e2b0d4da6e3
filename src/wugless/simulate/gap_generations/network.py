"""Who hears whom."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Protocol

import numpy as np

from wugless.data.tables.table import read_table
from wugless.errors import InputError
from wugless.numerics import Floats
from wugless.simulate.gap_generations.settings import Community


class Graph(Protocol):
    """What is used of a networkx graph: each node's neighbours."""

    adj: Mapping[Hashable, Iterable[Hashable]]


def on_network(community: Community, network: Graph | str | Path | None) -> Community:
    """The community on a networkx graph, or on a CSV file with the columns adult and child.

    Each node is an agent in every generation. The edge u → v means that the child at v hears the
    adult at u; an undirected edge goes both ways. Weights and parallel edges make no difference.
    """
    if network is None:
        return community
    edges: list[tuple[Hashable, Hashable]]
    if isinstance(network, str | Path):
        table = read_table(network)
        edges = list(zip(table.labels("adult"), table.labels("child"), strict=True))
        nodes = list(dict.fromkeys(node for edge in edges for node in edge))
    else:
        nodes = list(network.adj)
        edges = [(adult, child) for adult in nodes for child in network.adj[adult]]
    if not nodes:
        raise InputError("The network has no nodes.")
    index = {node: i for i, node in enumerate(nodes)}
    links = tuple((index[adult], index[child]) for adult, child in edges)
    return replace(community, agents=len(nodes), links=links)


def draw_network(community: Community, rng: np.random.Generator) -> Floats:
    """Child × adult, 1 where the child hears the adult. A child with none hears one at random."""
    size = community.agents
    if community.links is None:
        hears = (rng.random((size, size)) < community.p).astype(float)
    else:
        hears = np.zeros((size, size))
        adult, child = np.array(community.links, int).reshape(-1, 2).T
        hears[child, adult] = 1
    alone = np.flatnonzero(~hears.any(axis=1))
    hears[alone, rng.integers(size, size=len(alone))] = 1
    return hears
