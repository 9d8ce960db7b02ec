"""Runs a model over a corpus, to score or to review it, and writes what it finds."""
