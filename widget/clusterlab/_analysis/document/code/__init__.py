"""Generated code: writing it, and putting back what it gives to ``restore``."""
