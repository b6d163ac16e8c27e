"""The one real table that ships with the package."""

from importlib import resources
from typing import Any


def penguins() -> Any:
    """Body measurements of 344 penguins of three species, from the Palmer Archipelago, Antarctica.

    Returns
    -------
    pandas.DataFrame
        ``species``, ``island``, ``bill_length_mm``, ``bill_depth_mm``, ``flipper_length_mm``,
        ``body_mass_g``, ``sex`` and ``year``. Two birds were not measured. This function needs pandas.

    Notes
    -----
    Collected by Kristen Gorman and the Palmer Station Long Term Ecological Research program (Gorman, Williams
    and Fraser, 2014), and published under CC0 as ``palmerpenguins`` by Allison Horst, Alison Hill and Kristen
    Gorman.
    """
    import pandas

    with resources.files(__package__).joinpath("penguins.csv").open("rb") as file:
        return pandas.read_csv(file)
