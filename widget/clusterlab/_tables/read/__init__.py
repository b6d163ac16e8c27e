"""From whatever the user passed to a private snapshot of it."""
