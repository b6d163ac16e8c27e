"""What a column holds, and the part that it plays."""
