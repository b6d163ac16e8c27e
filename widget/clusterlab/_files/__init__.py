"""What sessions and models share: typed JSON, and files that are whole at every moment."""
