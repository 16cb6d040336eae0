"""Pure judgement: gold, response and evidence give checks."""

VERSION: int = 1
"""Raised whenever the same attempt could be graded differently."""
