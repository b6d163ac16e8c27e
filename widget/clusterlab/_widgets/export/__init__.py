"""What leaves a widget as a file or as text."""
