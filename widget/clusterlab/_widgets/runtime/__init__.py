"""What every widget stands on: traits, requests, the worker and the wire."""
