"""From settings to cached results: cluster identity, profiles and comparison."""
