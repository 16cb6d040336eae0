"""A run's results: cases, scorecard, findings, and single trials."""
