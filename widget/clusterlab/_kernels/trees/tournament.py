"""A priority queue over an array of keys that change in place.

``winners`` is a binary tree with a leaf per key. Each node holds the position of the smallest key
under it, so the smallest of all is at ``winners[ROOT]``.
"""

import numpy as np

from clusterlab._kernels.jit import helper, kernel

ROOT = 1


def start_tournament(keys: np.ndarray) -> np.ndarray:
    winners = np.tile(np.arange(len(keys)), 2)
    _play_all(winners, keys)
    return winners


@kernel
def _play_all(winners: np.ndarray, keys: np.ndarray) -> None:
    for node in range(len(keys) - 1, 0, -1):
        left, right = winners[2 * node], winners[2 * node + 1]
        winners[node] = left if keys[left] <= keys[right] else right


@helper
def set_key(winners: np.ndarray, keys: np.ndarray, position: int, key: float) -> None:
    keys[position] = key
    node, winner = len(keys) + position, position
    while node > ROOT:
        rival = winners[node ^ 1]
        # As in the first round of play, the left child wins a tie.
        beaten = (keys[rival] < key) | ((keys[rival] == key) & (node & 1 == 1))
        winner, key = (rival if beaten else winner), min(key, keys[rival])
        node >>= 1
        winners[node] = winner
