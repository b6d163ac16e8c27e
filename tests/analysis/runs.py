"""Results of the analysis alone, with no widget to draw them."""

from dataclasses import replace

from clusterlab._analysis.core.data import read_data
from clusterlab._analysis.core.space import Space
from clusterlab._analysis.identity.outcome import Outcome
from clusterlab._analysis.run import first_run
from clusterlab._analysis.state import State


def run_of(data, **settings):
    run = first_run(State(Space(read_data(data))).changed(settings))
    return replace(
        run, committed=Outcome(run.plan.id, run.plan.title, run.space, run.plan.find_clusters(), [])
    )


def labels_of(data, **settings):
    run = run_of(data, **settings)
    return run.space.for_input_rows(run.clustering.labels, -1)
