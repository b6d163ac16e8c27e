"""How many digits a figure on a card needs."""

import math

import numpy as np

FEWEST_DIGITS, MOST_DIGITS = 3, 15
NO_FIGURE = "none"


def number_text(value: float) -> str:
    """The shortest text that reads back as this very number."""
    return f"{float(value) + 0:,}".removesuffix(".0")


def pair_texts(value: float, rest: float) -> tuple[str, str]:
    """Both to the same decimal place, far enough to show their difference to about two digits."""
    sizes = [abs(each) for each in (value, rest) if math.isfinite(each) and each]
    top, last = (_exponent(max(sizes)), _exponent(min(sizes)) - 1) if sizes else (0, 0)
    if top - last > MOST_DIGITS:  # The smaller is rounding error, as in a column that was centred.
        return pair_texts(*(0.0 if abs(each) == min(sizes) else each for each in (value, rest)))
    if top - last > 2 * FEWEST_DIGITS:  # They are so far apart that each needs only its own digits.
        return pair_texts(value, value)[0], pair_texts(rest, rest)[0]
    last = min(last, top + 1 - FEWEST_DIGITS)
    if math.isfinite(gap := abs(value - rest)) and gap:
        last = max(min(last, _exponent(gap / 3)), top + 1 - MOST_DIGITS)

    def write(number: float) -> str:
        if not math.isfinite(number):
            return NO_FIGURE
        if number and not -5 < top < MOST_DIGITS:
            return f"{number:.{max(0, _exponent(abs(number)) - last)}e}"
        return f"{number:z,.{max(0, -last)}f}" if number else "0"

    return write(value), write(rest)


def percent_text(share: float) -> str:
    """Only none reads 0%, and only all reads 100%."""
    if not math.isfinite(share):
        return NO_FIGURE
    nearest_end = 100 * min(share, 1 - share)
    return f"{share:.{max(1, -_exponent(nearest_end)) if nearest_end > 0 else 0}%}"


def roundest(low: float, high: float) -> float:
    """The number with the fewest digits from ``low`` to ``high``. Of several, it is the most central."""
    low, high = float(low), float(high)
    if low <= 0 <= high:
        return 0.0
    top, middle = _exponent(max(abs(low), abs(high))), low / 2 + high / 2
    for place in range(top + 1, top - MOST_DIGITS, -1):
        for number in (round(middle, -place), round(2 * middle, -place) / 2):
            if low <= (number := float(f"{number:.{MOST_DIGITS}g}")) <= high:
                return number
    return low


def short_end(end: float, limit: float) -> float:
    """A range's end in few digits. If it must move, it moves a little towards ``limit``, the next row out."""
    if end.is_integer():
        return end
    with np.errstate(over="ignore"):
        single = np.float32(end)
    # What was once stored in 32 bits, such as 0.28, has since become 0.2800000011920929.
    written = float(str(single)) if float(single) == end else end
    if float(f"{written:.{2 * FEWEST_DIGITS}g}") == written:
        return written
    room = math.copysign(min(abs(limit - end) / 2, abs(end) / 100), limit - end)
    return roundest(*sorted((end, end + room)))


def _exponent(size: float) -> int:
    return math.floor(math.log10(size))
