"""Plumbing for the files that people bring and take away."""
