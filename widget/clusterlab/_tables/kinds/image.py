"""Pictures. They show the rows, as thumbnails that are made when they are needed."""

import base64
import io
import os
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from clusterlab._cached import cached
from clusterlab._tables.kinds.base import Candidate, Kind, Verdict

THUMBNAIL = 96
"""The longest side, in pixels."""
LOSSLESS, TINY = 48, 16
"""A picture up to the first size is sent without loss. One up to the second is easier to read small."""
MOST_PIXELS, MOST_BYTES = 50_000_000, 50_000_000
"""A larger picture would hold up everything else for seconds."""
FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "PPM")
"""Pillow reads some others by running a program."""
SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8")
COLORS = (1, 3, 4)
RANGE_SAMPLE = 100


class Image(Kind):
    """A column of pictures themselves. One of paths is text, until the user names it as ``images``."""

    name, reason, describes = "image", "pictures", False

    @classmethod
    def recognise(cls, column: Candidate) -> Verdict | None:
        if column.values.kind != "text" or column.values.is_categorical:
            return None
        first = next((cell for cell in column.values.objects(slice(0, 20)) if cell is not None), None)
        first = first.get("bytes") if isinstance(first, dict) else first
        is_array = isinstance(first, np.ndarray) and are_pictures(first[None])
        is_picture = (
            is_array
            or hasattr(first, "thumbnail")
            or (isinstance(first, bytes) and first.startswith(SIGNATURES))
        )
        return Verdict(cls.name, False, cls.reason) if is_picture else None


@dataclass(frozen=True)
class Thumbnail:
    """``url`` holds the picture itself. Without one, ``text`` says why there is none."""

    url: str | None
    text: str
    is_tiny: bool


@dataclass(frozen=True)
class ImagePortrait:
    kind: Literal["image"]
    thumbnails: tuple[Thumbnail, ...]


class Pictures:
    """``cell`` gives a row's picture: an array, a Pillow image, a file's bytes or, if allowed, its path."""

    n_typical = 10
    disclosure = "Small pictures of each cluster's most typical rows."

    def __init__(
        self, cell: Callable[[int], Any], n_rows: int, name: Callable[[int], str], opens_paths: bool
    ) -> None:
        self._cell, self._n_rows, self._name = cell, n_rows, name
        self._folder = Path.cwd() if opens_paths else None

    def of_row(self, position: int) -> ImagePortrait:
        return ImagePortrait("image", (self._thumbnail(position),))

    def of_group(self, typical: Sequence[int], members: np.ndarray) -> ImagePortrait:
        return ImagePortrait("image", tuple(map(self._thumbnail, typical[: self.n_typical])))

    def _thumbnail(self, position: int) -> Thumbnail:
        name = self._name(position)
        try:
            with warnings.catch_warnings(action="ignore"):
                picture = self._open(self._cell(position))
                is_tiny, file = max(picture.size) <= TINY, io.BytesIO()
                form = "png" if max(picture.size) <= LOSSLESS or picture.mode == "RGBA" else "jpeg"
                picture.save(file, form)
        except _Unshown as why:
            return Thumbnail(None, f"{name}: {why}", False)
        except Exception:  # Pillow's decoders raise many kinds of error for a damaged file.
            return Thumbnail(None, f"{name}: the picture cannot be read", False)
        return Thumbnail(
            f"data:image/{form};base64,{base64.b64encode(file.getvalue()).decode()}", name, is_tiny
        )

    def _open(self, cell: Any) -> Any:
        import PIL.Image
        import PIL.ImageOps

        if isinstance(cell, dict):  # As Hugging Face's data sets hold a picture.
            cell = cell.get("bytes") or cell.get("path")
        if cell is None or isinstance(cell, float):
            raise _Unshown("there is no picture")
        if isinstance(cell, str | os.PathLike):
            cell = self._read_file(cell)
        if isinstance(cell, bytes):
            try:
                picture: Any = PIL.Image.open(io.BytesIO(cell), formats=FORMATS)
            except PIL.Image.DecompressionBombError:
                raise _Unshown(_TOO_LARGE) from None
            picture.draft(None, (THUMBNAIL, THUMBNAIL))
        else:
            picture = (
                cell
                if isinstance(cell, PIL.Image.Image)
                else PIL.Image.fromarray(_as_bytes(cell, self._range))
            )
        if picture.width * picture.height > MOST_PIXELS:
            raise _Unshown(_TOO_LARGE)
        picture = PIL.ImageOps.exif_transpose(picture)
        if picture.mode.startswith(
            ("I", "F")
        ):  # Converting would clip 16 bits, as microscopes write, to white.
            pixels = np.asarray(picture)
            picture = PIL.Image.fromarray(_as_bytes(pixels, _find_range([pixels])))
        picture = picture.convert(
            "RGBA" if picture.has_transparency_data else "L" if picture.mode == "L" else "RGB"
        )
        picture.thumbnail((THUMBNAIL, THUMBNAIL))
        picture.info = {}  # A comment or a colour profile is no part of what the page says that it holds.
        return picture

    def _read_file(self, name: Any) -> bytes:
        if self._folder is None or not (path := self._folder / Path(name).expanduser()).is_file():
            raise _Unshown("there is no such file")
        if path.stat().st_size > MOST_BYTES:
            raise _Unshown(_TOO_LARGE)
        return path.read_bytes()

    @cached
    def _range(self) -> tuple[float, float]:
        """One for all arrays, so that a dark picture looks dark."""
        cells = map(self._cell, np.linspace(0, self._n_rows - 1, RANGE_SAMPLE).astype(int).tolist())
        arrays = (np.asarray(cell) for cell in cells if hasattr(cell, "shape") or isinstance(cell, list))
        return _find_range(
            [each for each in arrays if are_pictures(each[None]) and each[..., 0].size <= MOST_PIXELS]
        )


class _Unshown(Exception):
    pass


_TOO_LARGE = "the picture is too large to show"


def are_pictures(array: np.ndarray) -> bool:
    """Whether it is rows by height by width, perhaps with colours before or after those two."""
    has_colors = array.ndim == 4 and (array.shape[1] in COLORS or array.shape[3] in COLORS)
    return array.dtype.kind in "biuf" and (array.ndim == 3 or has_colors)


def _find_range(arrays: Sequence[np.ndarray]) -> tuple[float, float]:
    finite = [each[np.isfinite(each)].astype(np.float64) for each in arrays]
    low, high = (
        min((each.min(initial=0) for each in finite), default=0),
        max((each.max(initial=0) for each in finite), default=1),
    )
    return float(low), float(high if high > low else low + 1)


def _as_bytes(cell: Any, ends: tuple[float, float]) -> np.ndarray:
    pixels = np.asarray(cell)
    if pixels.ndim == 3:
        pixels = pixels if pixels.shape[2] in COLORS else np.moveaxis(pixels, 0, 2)
        pixels = pixels[..., 0] if pixels.shape[2] == 1 else pixels
    if pixels.shape[0] * pixels.shape[1] > MOST_PIXELS:
        raise _Unshown(_TOO_LARGE)
    shares = (np.nan_to_num(pixels.astype(np.float64), nan=ends[0]) - ends[0]) / (ends[1] - ends[0])
    return (255 * shares.clip(0, 1)).round().astype(np.uint8)
