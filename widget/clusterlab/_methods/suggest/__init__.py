"""Suggestions: fit ``candidates``, judge them on the ``landscape``, weigh ``evidence``, and ``choose``."""

from clusterlab._methods.suggest.api import find_suggestions, suggest
from clusterlab._methods.suggest.comparison import is_clearly_better
from clusterlab._methods.suggest.result import Suggestion

__all__ = ["Suggestion", "find_suggestions", "is_clearly_better", "suggest"]
