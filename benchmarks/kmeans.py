"""k-means and its seeding.

With ``--data``, the report also reads sipu.npz, ruspini.csv and news3_tfidf.npz from that folder.
"""

from functools import partial

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans, kmeans_plusplus
from sklearn.metrics import pairwise_distances_argmin_min

from benchmarks import harness, machine
from benchmarks.harness import Case, Race
from clusterlab._methods.kmeans import kmeans
from clusterlab._methods.seeding import seed_centers

ITERATIONS = 20

# Rows, columns and clusters; then (must, goal) for Lloyd in float64, Lloyd in float32, and seeding.
SHAPES = {
    "1e6 x 2, k 16": ((1_000_000, 2, 16), (8, 14), (4, 9), (8, 16)),
    "2e5 x 16, k 32": ((200_000, 16, 32), (3, 6), (2, 4), (3, 6)),
    "5e4 x 128, k 64": ((50_000, 128, 64), (2.2, 4), (1.2, 2.3), (1.4, 3)),
}

# Clusters, and the lowest cost known, for the sets of Fränti and Sieranoja (2018) and Ruspini (1970).
SIPU = {
    "s1": (15, 8.917616e12),
    "s3": (15, 1.688960e13),
    "a1": (20, 1.214626e10),
    "a3": (50, 2.893742e10),
    "unbalance": (8, 2.144921e11),
}
RUSPINI = (89337.83, 51063.48, 12881.05, 10126.72, 8575.41, 7126.20, 6149.64, 5181.65, 4446.28)
SEEDS = range(20)


def cases(data):
    for name, (shape, in_float64, in_float32, for_seeding) in SHAPES.items():
        work = f"Lloyd, {ITERATIONS} iterations with trace: {name}"
        yield Case(work, "scikit-learn, float64", partial(lloyd, shape, np.float64), *in_float64)
        yield Case(work, "scikit-learn, float32", partial(lloyd, shape, np.float32), *in_float32)
        yield Case(f"k-means++: {name}", "scikit-learn", partial(seeding, shape), *for_seeding)
    yield Case("Sparse k-means: 1781 x 9409, k 16", "scikit-learn", sparse_lloyd, 2, 5)
    for k in (4, 16):
        yield Case(f"Exact optimum: 1e6 x 1, k {k}", "ckwrap", partial(exact, k), 1)
    for name, make in harness.AWKWARD.items():
        yield Case(f"Seeding and Lloyd, k 8: {name}", "scikit-learn", partial(whole_fit, make, False), 1)
        yield Case(f"Refined, k 8: {name}", "scikit-learn, 10 restarts", partial(whole_fit, make, True), 1)


def same_labels(ours, theirs):
    np.testing.assert_array_equal(ours.labels, theirs.labels_)


def lloyd(shape, dtype):
    X, _ = harness.blobs(*shape)
    k, converted = shape[2], X.astype(dtype)
    peer = KMeans(k, init=converted[:k], n_init=1, max_iter=ITERATIONS, tol=0)

    def check(ours, theirs):
        assert ours.n_iter == theirs.n_iter_ == ITERATIONS
        np.testing.assert_allclose(ours.inertia, theirs.inertia_, rtol=2e-3)
        if dtype == np.float64:
            same_labels(ours, theirs)

    ours = partial(kmeans, X, k, init=X[:k], refine=False, max_iter=ITERATIONS, tol=0)
    return Race(ours, partial(peer.fit, converted), check, (ITERATIONS + 1) * X.size * k, dtype=np.float32)


def seeding(shape):
    X, _ = harness.blobs(*shape)
    k = shape[2]

    def check(ours, theirs):
        costs = [(pairwise_distances_argmin_min(X, X[rows])[1] ** 2).sum() for rows in (ours, theirs[1])]
        np.testing.assert_allclose(*costs, rtol=0.15)  # The draws differ, so only their quality compares.

    work = X.size * k * (2 + int(np.log(k)))
    peer = partial(kmeans_plusplus, X, k, random_state=0)
    return Race(partial(seed_centers, X, k), peer, check, work, dtype=np.float32)


def sparse_lloyd():
    X, _ = harness.documents()
    start = X[:16].toarray()
    peer = KMeans(16, init=start, n_init=1, tol=0)
    return Race(partial(kmeans, X, 16, init=start, refine=False, tol=0), partial(peer.fit, X), same_labels)


def exact(k):
    import ckwrap

    values = harness.blobs(1_000_000, 2, k)[0][:, 0].copy()

    def check(ours, theirs):
        np.testing.assert_array_equal(ours.labels, theirs.labels)

    return Race(partial(kmeans, values, k, algorithm="exact"), partial(ckwrap.ckmeans, values, k), check)


def whole_fit(make, refine):
    X = make(20_000)

    def check(ours, theirs):
        their_cost = ((X - theirs.cluster_centers_[theirs.labels_]) ** 2).sum()
        assert ours.inertia <= their_cost * (1.02 if refine else 1.25)

    peer = KMeans(8, n_init=10 if refine else 1, random_state=0)
    return Race(partial(kmeans, X, 8, refine=refine), partial(peer.fit, X), check)


def report(data):
    return "\n\n".join([growth(), optima(data)] if data else [growth()])


def growth():
    lines = [harness.table_header("Rows x 16, k 16", "An iteration, ms", "Extra memory, MB", "Of the input")]
    X, _ = harness.blobs(10_000_000, 16, 16)
    for n_rows in (100_000, 1_000_000, 10_000_000):
        fit = partial(kmeans, X[:n_rows], 16, init=X[:16], refine=False, max_iter=ITERATIONS, tol=0)
        n_iter = fit().n_iter
        _, peak = machine.with_peak_memory(fit)
        each = min(harness.seconds(fit) for _ in range(5)) / n_iter
        memory = ("", "") if peak is None else (f"{peak / 1e6:,.0f}", f"{peak / X[:n_rows].nbytes:.2f}")
        lines.append(harness.table_row(f"{n_rows:,}", f"{each * 1e3:.2f}", *memory))
    return "\n".join(lines)


def optima(data):
    titles = ("Data", "Cost to reach", "Our seeds that do", "Ours, ms", "10 restarts of scikit-learn, ms")
    lines = [harness.table_header(*titles)]
    for name, X, k, target in real_problems(data):
        reached = sum(kmeans(X, k, random_state=seed).inertia <= target for seed in SEEDS)
        ours = harness.seconds(lambda X=X, k=k: [kmeans(X, k, random_state=seed) for seed in SEEDS[:3]])
        peers = [KMeans(k, n_init=10, random_state=seed) for seed in SEEDS[:3]]
        theirs = harness.seconds(lambda X=X, peers=peers: [peer.fit(X) for peer in peers])
        times = (f"{seconds / 3 * 1e3:.1f}" for seconds in (ours, theirs))
        lines.append(
            harness.table_row(f"{name}, k {k}", f"{target:.6g}", f"{reached} of {len(SEEDS)}", *times)
        )
    return "\n".join(lines)


def real_problems(data):
    with np.load(data / "sipu.npz") as sets:
        for name, (k, lowest) in SIPU.items():
            yield name, sets[name].astype(float), k, 1.005 * lowest
    ruspini = np.loadtxt(data / "ruspini.csv", delimiter=",", skiprows=1, usecols=(1, 2))
    for k, lowest in enumerate(RUSPINI, 2):
        yield "Ruspini", ruspini, k, 1.01 * lowest
    yield "news3", sparse.load_npz(data / "news3_tfidf.npz"), 3, 1718.5
