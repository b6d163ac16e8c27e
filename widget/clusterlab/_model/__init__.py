"""A fitted clustering that labels new rows, and its file. Nothing here needs a widget."""
