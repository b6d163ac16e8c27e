"""Users' text in a figure."""

import re
from unicodedata import east_asian_width


def plain(text: str, longest: int = 60) -> str:
    """Without the characters that XML cannot hold, and short enough to leave room for the plot."""
    text = re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text)
    return text if len(text) <= longest else text[: longest - 1] + "…"


def inches_for(texts: list[str], font_size: float) -> float:
    """About how long the longest is. A CJK character is as wide as two letters."""
    letters = (sum(2 if east_asian_width(each) in "WF" else 1 for each in text) for text in texts)
    return 0.58 * font_size / 72 * max(letters, default=0)
