"""A column's name and its cells, whichever library holds them."""
