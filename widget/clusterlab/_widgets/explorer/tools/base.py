"""What a hands-on tool is on the Python side."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from clusterlab._analysis.maps.base import LINEAR_MAP
from clusterlab._analysis.maps.linear import LinearMap
from clusterlab._analysis.run import Run


@dataclass(frozen=True)
class Tool:
    label: str
    obstacle: Callable[[Run], str | None] = lambda _: None
    """Why it cannot work on a run. It must not wait for any result."""
    needs: Callable[[Run], dict[str, Any]] = lambda _: {}
    """The settings that it overrides while it is out, if its button was clicked."""
    panels: Sequence[str] = ()
    """Whose views it draws from."""
    views: Sequence[Any] = ()
    requests: Sequence[Callable[..., None]] = ()
    most_rows: float = 5_000
    needs_linear_map: bool = False
    """Whether it reads places on the scatter as points of the clustered space."""
    needs_python: bool = False
    """Whether it sends what the user draws, for which no saved page can hold the answer."""

    def overrides(self, run: Run) -> dict[str, Any]:
        """Its ``needs``, and a linear map if it must have one."""
        if not self.needs_linear_map:
            return self.needs(run)
        axes = {} if run.state.build(LinearMap).is_linear(run.space) else {"axes": None}
        return {"map": LINEAR_MAP} | axes | self.needs(run)

    def find_obstacle(self, run: Run) -> str | None:
        if run.space.n_rows > self.most_rows:
            return f"This tool draws every row, so it takes at most {self.most_rows:,}. Pass a sample."
        if self.needs_linear_map and not run.plan.map.is_linear:
            return (
                "This tool needs a flat view of the clustered space, which this map is not. "
                "Switch to PCA, with components or clustered columns as its axes."
            )
        return self.obstacle(run)
