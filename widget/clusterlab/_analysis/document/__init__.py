"""What outlives an explorer: its work in a session file, its code, and its model."""
