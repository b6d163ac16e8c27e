"""From whatever the user passed to a prepared matrix, its row map and a list of notices."""
