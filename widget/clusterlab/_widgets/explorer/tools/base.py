"""What a hands-on tool is on the Python side."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from clusterlab._analysis.run import Run


@dataclass(frozen=True)
class Tool:
    label: str
    obstacle: Callable[[Run], str | None] = lambda _: None
    """Why it cannot work on a run. It must not wait for any result."""
    needs: Callable[[Run], dict[str, Any]] = lambda _: {}
    """The settings that it borrows when its button is clicked."""
    panels: Sequence[str] = ()
    """Whose views it draws from."""
    views: Sequence[Any] = ()
    requests: Sequence[Callable[..., None]] = ()
    most_rows: float = 5_000

    def find_obstacle(self, run: Run) -> str | None:
        if run.space.n_rows > self.most_rows:
            return f"This tool draws every row, so it takes at most {self.most_rows:,}. Pass a sample."
        return self.obstacle(run)
