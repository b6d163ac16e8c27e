"""Documents on a few topics, as a sparse tf-idf matrix."""

import itertools

import numpy as np
from scipy import sparse

from clusterlab._methods.inputs import check_integer
from clusterlab.datasets._dataset import Dataset, draw_labels, generator
from clusterlab.datasets._words import COMMON_WORDS, TOPIC_WORDS

SHORTEST, LONGEST = 25, 90
OWN_TOPIC_SHARE, OTHER_TOPIC_SHARE = 0.25, 0.06
FEWEST_DOCUMENTS_PER_PAIR = 3


def topics(n_rows: int = 600, *, n_clusters: int = 3, random_state: int = 0) -> Dataset:
    """Documents as unit-length tf-idf rows, whose columns are words and frequent pairs of words.

    Each document draws a quarter of its words from its topic, a few from the other topics, and the rest from
    everyday English. With the defaults there are a few thousand columns. As with real text, k-means finds the
    topics although the silhouette is close to 0.

    Parameters
    ----------
    n_rows : int
    n_clusters : int
        How many of the five topics to use: space, baseball, computers, cooking and music.
    random_state : int
    """
    if check_integer(n_clusters, "n_clusters") > len(TOPIC_WORDS):
        raise ValueError(
            f"n_clusters must be at most {len(TOPIC_WORDS)}, the number of topics, not {n_clusters}."
        )
    rng = generator(random_state)
    labels = draw_labels(rng, n_rows, [1] * n_clusters)
    lists = [*TOPIC_WORDS[:n_clusters], COMMON_WORDS]
    words = list(itertools.chain(*lists))
    documents = np.repeat(np.arange(n_rows), rng.integers(SHORTEST, LONGEST, n_rows))
    tokens = _draw_tokens(rng, labels[documents], [len(each) for each in lists])

    # A term is numbered as its word is, or for a pair as a two-digit number in base len(words), from 1.
    is_pair = (documents[1:] == documents[:-1]) & (tokens[1:] != tokens[:-1])
    pairs = ((tokens[:-1] + 1) * len(words) + tokens[1:])[is_pair]
    places = np.append(documents, documents[1:][is_pair]), np.append(tokens, pairs)
    counts = sparse.csr_array((np.ones(len(places[0])), places))
    n_documents = np.bincount(counts.indices)
    is_word = np.arange(len(n_documents)) < len(words)
    terms = np.flatnonzero(n_documents >= np.where(is_word, 1, FEWEST_DOCUMENTS_PER_PAIR))
    names = [
        f"{words[first - 1]} {words[last]}" if first else words[last]
        for first, last in zip(*np.divmod(terms, len(words)), strict=True)
    ]
    return Dataset(_tf_idf(counts[:, terms], n_documents[terms]), labels, tuple(names))


def _draw_tokens(rng: np.random.Generator, own_topics: np.ndarray, list_sizes: list[int]) -> np.ndarray:
    """A word for each place in the documents. Within a list, frequency falls with rank, as in Zipf's law."""
    n_topics, chance = len(list_sizes) - 1, rng.random(len(own_topics))
    other_topics = rng.integers(n_topics, size=len(own_topics))
    choices = [chance < OWN_TOPIC_SHARE, chance < OWN_TOPIC_SHARE + OTHER_TOPIC_SHARE]
    lists = np.select(choices, [own_topics, other_topics], default=n_topics)
    tokens = np.empty(len(lists), np.int64)
    for number, size in enumerate(list_sizes):
        weights = 1 / (np.arange(size) + 2)
        ranks = rng.choice(size, np.sum(lists == number), p=weights / weights.sum())
        tokens[lists == number] = sum(list_sizes[:number]) + ranks
    return tokens


def _tf_idf(counts: sparse.csr_array, n_documents: np.ndarray) -> sparse.csr_array:
    weights = counts.data * (1 + np.log((1 + counts.shape[0]) / (1 + n_documents)))[counts.indices]
    lengths = np.sqrt(np.add.reduceat(weights**2, counts.indptr[:-1]))
    weights /= np.repeat(lengths, np.diff(counts.indptr))
    structure = counts.indices.astype(np.int32), counts.indptr.astype(np.int32)
    return sparse.csr_array((weights, *structure), shape=counts.shape)
