"""Example tables and generators."""
