"""Find installed fonts for the characters that Matplotlib's own lacks, such as Chinese ones."""

from contextlib import suppress
from pathlib import Path

from matplotlib import font_manager, rcParams
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, findSystemFonts
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text


def find_fallbacks(figure: Figure) -> tuple[list[str], str]:
    """The families to try after the user's own, and the characters that no installed font has."""
    # Tick labels are made only when they are drawn, and may need a minus sign.
    texts = "\N{MINUS SIGN}" + "".join(text.get_text() for text in figure.findobj(Text))
    lacking = {character for character in texts if character.isprintable()}
    for family in rcParams["font.family"]:
        lacking -= _covered(findfont(FontProperties(family=[family])), lacking)
    families = []
    for name, path in _installed_fonts().items() if lacking else ():
        if found := _covered(path, lacking):
            families.append(name)
            if not (lacking := lacking - found):
                break
    return families, "".join(sorted(lacking))


def _installed_fonts() -> dict[str, str]:
    """An upright file of each family. Sans-serif ones come first, and then the largest, which have most."""
    manager = font_manager.fontManager
    # Matplotlib's list is cached, and so lacks any font that was installed since.
    for path in set(findSystemFonts()) - {font.fname for font in manager.ttflist}:
        with suppress(OSError, RuntimeError):  # It cannot draw with every font.
            manager.addfont(path)
    fonts = [
        font
        for font in manager.ttflist
        # "Last Resort" has a box for every character.
        if (font.style, font.weight) == ("normal", 400)
        and "lastresort" not in font.name.lower().replace(" ", "")
        and Path(font.fname).exists()
    ]
    fonts.sort(key=lambda font: ("Sans" not in font.name, -Path(font.fname).stat().st_size, font.name))
    return {font.name: font.fname for font in fonts}


def _covered(path: str, characters: set[str]) -> set[str]:
    font = FT2Font(path)
    return {character for character in characters if font.get_char_index(ord(character))}
