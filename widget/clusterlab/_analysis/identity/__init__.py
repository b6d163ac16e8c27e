"""Which row is which from one table to the next, and the names and colours that follow rows."""
