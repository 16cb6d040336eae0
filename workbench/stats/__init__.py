"""Pure statistics, on the standard library alone."""
