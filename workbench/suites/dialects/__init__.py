"""Other ways of writing a suite. Each module has `convert`, which puts one into our own keys."""
