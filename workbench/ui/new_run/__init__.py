"""Setting up a new run."""
