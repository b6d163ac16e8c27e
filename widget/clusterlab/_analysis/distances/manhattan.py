"""The sum of the differences in each column, which one large difference sways less."""

from clusterlab._analysis.distances.base import Distance

MANHATTAN = Distance("Manhattan", "manhattan", fits_means=False)
