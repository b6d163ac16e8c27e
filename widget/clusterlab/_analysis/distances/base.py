"""What a distance declares."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Distance:
    label: str
    metric: str
    """Its name for trees and silhouettes, in ``_methods``."""
