"""The session file: the saved work, how it is reopened on a table, and the journal of Python's calls."""
