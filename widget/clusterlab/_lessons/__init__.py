"""Lessons as data: settings, a caption, and the claim that a test checks."""
