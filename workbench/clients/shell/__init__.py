"""Shell commands in logs: parsed, never run."""
