"""The kinds of setting. Each reads what the user assigns, and writes itself as JSON and as code."""
