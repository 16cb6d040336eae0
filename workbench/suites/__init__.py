"""Case files in and out, one module per dialect."""
