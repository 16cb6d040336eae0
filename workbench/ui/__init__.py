"""The terminal app. A screen composes widgets and calls a desk."""
