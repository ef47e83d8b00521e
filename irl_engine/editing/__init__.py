"""Edits. Each is a pure function from one experiment to the next."""
