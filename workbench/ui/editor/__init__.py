"""The case editor, and the preview of a suite."""
