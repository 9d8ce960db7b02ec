"""Slow Python, written from the equations. Nothing here imports wce."""
