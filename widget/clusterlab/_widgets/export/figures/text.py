"""Users' text in a figure."""

import re


def plain(text: str, longest: int = 60) -> str:
    """Without the control characters that XML cannot hold, and short enough to leave room for the plot."""
    text = re.sub(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]", " ", text)
    return text if len(text) <= longest else text[: longest - 1] + "…"
