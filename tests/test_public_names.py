"""What users' programs rely on. Entries may be added here, but never changed or removed."""

import dataclasses
import inspect
import re
from operator import attrgetter
from pathlib import Path

import numpy as np
import pytest
from anywidget import AnyWidget

import clusterlab as cl

_REFERENCE = (Path(__file__).parents[1] / "docs/api.md").read_text("utf-8")
_LISTED = " ".join(" ".join(re.findall(r"```text\n(.*?)```", _REFERENCE, re.DOTALL)).split())
SIGNATURES = dict(re.findall(r"([\w.]+)(\(.*?\))(?= [\w.]+\(|$)", _LISTED))
"""The API page is the pin, so that it cannot drift from the code."""

WIDGET_NAMES = {
    cl.ClusterExplorer: """algorithm axes color_by columns exact init init_power init_trials labels linkage
        loss max_iter method missing n_clusters n_init names random_state refine scale selection step tol tool
        categories covariance metric set_aside transform
        kinds periods na_values batch n_components curves annotate
        min_cluster_size noise map
        cluster_centers_ inertia_ labels_ linkage_matrix_ n_clusters_ notices_ silhouette_samples_ trace_
        make_cluster merge restore split
        suggestions_ method_
        markers trust unique_rows n_groups group_names move save_report
        predict profile save_figure save_html to_code to_frame to_model undo wait""",
    cl.ConsistencyLab: """distribution loss n_clusters n_paths random_state sizes
        result_ verdict_ save_html wait""",
    cl.Walkthrough: "large_type lessons scene widget reset save_html wait",
}
METHOD_SIGNATURES = {
    "annotate": "(self, adata, key='cluster')",
    "make_cluster": "(self, rows=None)",
    "merge": "(self, *clusters)",
    "restore": "(self, fingerprint, *, edits=(), clusters=(), names=None, colors=(), profiles=None, "
    "groups=(), group_names=None, strokes=(), **by_row)",
    "markers": "(self, cluster=None, *, against=None)",
    "move": "(self, cluster, group)",
    "save_report": "(self, path, *, title=None, examples=False)",
    "split": "(self, cluster, n_clusters='auto')",
    "predict": "(self, new)",
    "to_model": "(self, keep_rows=False)",
    "save_figure": "(self, path, panel='scatter')",
    "save_html": "(self, path)",
}
LESSONS = "kmeans choosing-k silhouettes failures seeding survey trees pca documents consistency"
LESSONS += " preparing mixtures density maps communities trust"

ROWS = [0.0, 1, 2, 10, 11, 12]
RESULT_FIELDS = {
    "labels centers inertia n_iter converged trace restart_costs": lambda: cl.kmeans(ROWS, 2),
    "kind centers cost rows labels picked skipped": lambda: cl.kmeans(ROWS, 2).trace[0],
    "labels probabilities weights centers covariances log_likelihood bic n_iter converged trace": lambda: (
        cl.mixture(ROWS, 2)
    ),
    "labels settings reason": lambda: cl.suggest(ROWS)[0],
    "labels probabilities linkage_matrix": lambda: cl.hdbscan(ROWS, 3),
    "scores components explained_variance explained_variance_ratio mean": lambda: cl.pca(ROWS, 1),
    "n_clusters inertia silhouette gap gap_error stability suggested": lambda: cl.sweep(ROWS),
    "sizes hausdorff cost uniform_gap centers population_centers population_cost method "
    "excess_cost rival_centers rival_cost cost_error": lambda: cl.consistency(ROWS, 2, sizes=[10], n_paths=1),
}

STORED_CODE = """import clusterlab as cl

w = cl.ClusterExplorer(
    data,
    n_clusters=3,
    columns=['bill_length_mm', 'bill_depth_mm', 'flipper_length_mm', 'body_mass_g'],
    scale='robust',
    missing='median',
    axes=('PC1', 'body_mass_g'),
    loss=cl.Loss('absolute', cap=2.0),
)
w.names = {2: 'Gentoo'}
w
"""


def bare_signature(function):
    parameters = inspect.signature(function).parameters.values()
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in parameters]))


def test_nothing_else_is_exported():
    exported = {*cl.__all__, *(f"datasets.{name}" for name in cl.datasets.__all__)}
    assert exported == {re.sub(r"^Model\..*", "Model", name) for name in SIGNATURES} | {"datasets"}
    assert {f"Model.{name}" for name in dir(cl.Model) if not name.startswith("_")} <= set(SIGNATURES)
    for module in cl, cl.datasets:
        assert {name for name in dir(module) if not name.startswith("_")} == set(module.__all__)


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_signature(name):
    assert bare_signature(attrgetter(name)(cl)) == SIGNATURES[name]


@pytest.mark.parametrize("widget", WIDGET_NAMES, ids=attrgetter("__name__"))
def test_a_widgets_own_names(widget):
    own = {name for name in set(dir(widget)) - set(dir(AnyWidget)) if not name.startswith("_")}
    assert own == set(WIDGET_NAMES[widget].split())
    for name, method in inspect.getmembers_static(widget, inspect.isfunction):
        if name in own:
            assert bare_signature(method) == METHOD_SIGNATURES.get(name, "(self)")


def test_the_lessons_names():
    assert cl.Walkthrough.lessons == tuple(LESSONS.split())


@pytest.mark.parametrize("names", RESULT_FIELDS)
def test_a_results_fields(names):
    assert [field.name for field in dataclasses.fields(RESULT_FIELDS[names]())] == names.split()


def test_stored_code_still_names_the_same_birds():
    scope = {"data": cl.datasets.penguins()}
    exec(STORED_CODE, scope)
    frame = scope["w"].to_frame()
    scope["w"].close()
    assert np.bincount(frame.cluster).tolist() == [133, 88, 123]
    assert set(frame.species[frame.cluster_name == "Gentoo"]) == {"Gentoo"}
