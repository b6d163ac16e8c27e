"""Between a ``State`` and the outside: assignments, clicks, traits, files and code.

``kinds`` holds what is particular to one setting, and the other modules how settings bear on one another.
"""
