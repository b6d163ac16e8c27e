"""The three steps of the Leiden algorithm (Traag, Waltman and van Eck), on a symmetric CSR graph.

A node's *volume* is the weight of its links. To join a community gains the weight of the node's links to it,
less ``price`` times both volumes. Every weight is positive, and no node links to itself. ``pull`` is all
zeros before and after each kernel, and ``met`` lists where it is not.
"""

import numpy as np

from clusterlab._kernels import simd
from clusterlab._kernels.jit import helper, kernel

_LEAD = 4
_ROUNDING = 1e-12  # A smaller share of a node's volume is no gain, or two equal choices could alternate.


@helper
def _fetch_links(
    starts: np.ndarray, others: np.ndarray, weights: np.ndarray, order: np.ndarray, at: int
) -> None:
    """Nodes come in a random order, so those a few turns on are fetched from memory meanwhile."""
    if at + 2 * _LEAD < len(order):
        simd.prefetch(starts, order[at + 2 * _LEAD])
        first = starts[order[at + _LEAD]]
        simd.prefetch(others, first)
        simd.prefetch(others, first + 16)
        for offset in range(first, first + 24, 8):
            simd.prefetch(weights, offset)


@kernel
def move_nodes(
    starts: np.ndarray,
    others: np.ndarray,
    weights: np.ndarray,
    volumes: np.ndarray,
    price: float,
    labels: np.ndarray,
    queue: np.ndarray,
    scratch: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Move each node to its best community, and then its neighbours again. ``queue`` holds every node."""
    n_nodes = len(labels)
    met, sizes, unused, is_waiting = scratch[0], scratch[1], scratch[2], scratch[3]
    pull, totals = sums[0], sums[1]
    for node in range(n_nodes):
        sizes[node], totals[node], is_waiting[node] = 0, 0.0, 1
    for node in range(n_nodes):
        sizes[labels[node]] += 1
        totals[labels[node]] += volumes[node]
    n_unused = 0
    for label in range(n_nodes):
        if sizes[label] == 0:
            unused[n_unused] = label
            n_unused += 1

    head, tail, n_waiting = 0, 0, n_nodes
    while n_waiting:
        _fetch_links(starts, others, weights, queue, head)
        node = queue[head]
        head = head + 1 if head + 1 < n_nodes else 0
        n_waiting -= 1
        is_waiting[node] = 0
        n_met = 0
        for link in range(starts[node], starts[node + 1]):
            label = labels[others[link]]
            met[n_met] = label
            n_met += pull[label] == 0
            pull[label] += weights[link]
        own, volume = labels[node], volumes[node]
        totals[own] -= volume
        sizes[own] -= 1
        best, most = own, pull[own] - price * volume * totals[own] + _ROUNDING * volume
        for at in range(n_met):
            label = met[at]
            gain = pull[label] - price * volume * totals[label]
            pull[label] = 0.0
            if gain > most:
                best, most = label, gain
        if most < 0 and sizes[own]:
            n_unused -= 1
            best = unused[n_unused]
        totals[best] += volume
        sizes[best] += 1
        if best == own:
            continue
        labels[node] = best
        if sizes[own] == 0:
            unused[n_unused], totals[own] = own, 0.0
            n_unused += 1
        for link in range(starts[node], starts[node + 1]):
            other = others[link]
            if not is_waiting[other] and labels[other] != best:
                queue[tail], is_waiting[other] = other, 1
                tail = tail + 1 if tail + 1 < n_nodes else 0
                n_waiting += 1


@kernel
def gather_parts(
    starts: np.ndarray,
    others: np.ndarray,
    weights: np.ndarray,
    volumes: np.ndarray,
    price: float,
    labels: np.ndarray,
    order: np.ndarray,
    scratch: np.ndarray,
    sums: np.ndarray,
    parts: np.ndarray,
) -> int:
    """Each node that is still alone joins its best linked part within its community, so parts are connected.

    ``parts`` gets numbers from 0 up, and their count is returned.
    """
    n_nodes = len(labels)
    met, sizes, numbers = scratch[0], scratch[1], scratch[2]
    pull, totals = sums[0], sums[1]
    for node in range(n_nodes):
        parts[node], sizes[node], totals[node] = node, 1, volumes[node]
    for turn in range(n_nodes):
        _fetch_links(starts, others, weights, order, turn)
        node = order[turn]
        if sizes[node] != 1:
            continue
        n_met = 0
        for link in range(starts[node], starts[node + 1]):
            if labels[others[link]] == labels[node]:
                part = parts[others[link]]
                met[n_met] = part
                n_met += pull[part] == 0
                pull[part] += weights[link]
        best, most = node, 0.0
        for at in range(n_met):
            part = met[at]
            gain = pull[part] - price * volumes[node] * totals[part]
            pull[part] = 0.0
            if gain >= most:
                best, most = part, gain
        parts[node] = best
        sizes[node] -= 1
        sizes[best] += 1
        totals[best] += volumes[node]
    n_parts = 0
    for part in range(n_nodes):
        numbers[part] = n_parts
        n_parts += sizes[part] > 0
    for node in range(n_nodes):
        parts[node] = numbers[parts[node]]
    return n_parts


@kernel
def link_parts(
    starts: np.ndarray,
    others: np.ndarray,
    weights: np.ndarray,
    parts: np.ndarray,
    scratch: np.ndarray,
    sums: np.ndarray,
    new_starts: np.ndarray,
    new_others: np.ndarray,
    new_weights: np.ndarray,
) -> None:
    """The graph that has a node for each part."""
    n_parts = len(new_starts) - 1
    first, following, pull = scratch[1], scratch[2], sums[0]
    for part in range(n_parts):
        first[part] = -1
    for node in range(len(parts)):
        following[node], first[parts[node]] = first[parts[node]], node
    n_links = new_starts[0] = 0
    for part in range(n_parts):
        node = first[part]
        while node >= 0:
            ahead = following[node] if following[node] >= 0 else first[min(part + 1, n_parts - 1)]
            simd.prefetch(others, starts[ahead])
            simd.prefetch(weights, starts[ahead])
            for link in range(starts[node], starts[node + 1]):
                other = parts[others[link]]
                if other != part:
                    new_others[n_links] = other
                    n_links += pull[other] == 0
                    pull[other] += weights[link]
            node = following[node]
        for link in range(new_starts[part], n_links):
            new_weights[link], pull[new_others[link]] = pull[new_others[link]], 0.0
        new_starts[part + 1] = n_links
