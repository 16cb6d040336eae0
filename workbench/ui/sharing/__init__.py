"""Reports for other people, runs side by side, and runs that move between machines."""
