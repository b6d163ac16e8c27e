"""Compiled loops, the vector layer they are written in, and the threads that run them."""
