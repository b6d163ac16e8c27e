"""The words and two-word phrases of a text."""

import re
from itertools import pairwise

# Chinese and Japanese put no spaces between words, so each character counts as one, and pairs as phrases.
_UNSPACED = f"{chr(0x3040)}-{chr(0x30FF)}{chr(0x3400)}-{chr(0x9FFF)}"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+(?:'[^\W_{_UNSPACED}]+)?")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]").match

# Other languages need no list, since a word that is common everywhere scores low. This one only tidies.
_FILLERS = """a about after all also am an and any are as at be because been before being but by can could did
do does for from get got had has have he her here him his how i i'd i'll i'm i've if in into is it it's its
just know like me my need of on or our please she should so some tell than that the their them then there
these they this to us want was we were what what's when where which who why will with would you your"""
FILLERS = frozenset(_FILLERS.split())
_NEGATION = re.compile(r"\w+n't|cannot|(do|does|did|is|was|wo|ca|has|have)nt")
_AFTER_NEGATION = frozenset(["be", "been", "being", "i", "it", "my", "the", "a", "yet", "seem", "to"])


def words_in(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))


def terms_in(text: str) -> set[str]:
    """The words that could name a topic, and the pairs of them that stand side by side."""
    words: list[str] = []
    for word in words_in(text):
        word = "not" if _NEGATION.fullmatch(word) else word
        # "Working" alone would say the opposite of "not working", so the two stay together.
        if words and words[-1] == "not" and word in _AFTER_NEGATION:
            continue
        is_telling = word not in FILLERS and (len(word) > 1 or _IS_UNSPACED(word))
        words.append(word if is_telling else "")
    alone = (word for before, word in pairwise(["", *words]) if "not" not in (before, word))
    return {
        *filter(None, alone),
        *(f"{one} {two}" for one, two in pairwise(words) if one and two not in ("", "not")),
    }


def spell(term: str) -> str:
    """A term as the text has it."""
    return term.replace(" ", "") if all(map(_IS_UNSPACED, term.split())) else term
