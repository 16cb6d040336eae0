"""Trace formats that any agent may write."""
