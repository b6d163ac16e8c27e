"""The number of groups above the clusters."""

from typing import Any

from clusterlab._analysis.core.limits import check_cluster_limit
from clusterlab._analysis.settings.kinds.base import Kind
from clusterlab._methods.inputs import check_integer
from clusterlab._tables import Source


class GroupCount(Kind):
    def read(self, name: str, given: Any, source: Source) -> Any:
        check_cluster_limit(count := int(check_integer(given, f"{name}, unless it is None,", lowest=1)))
        return count
