"""One Report value, built once, and one small writer per format."""
