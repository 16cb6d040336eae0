"""The format check's rules, one family a module. Each module's `check` yields findings."""
