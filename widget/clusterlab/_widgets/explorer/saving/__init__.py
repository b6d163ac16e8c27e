"""The session file, which keeps what the user chose. docs/sessions.md describes its format."""
