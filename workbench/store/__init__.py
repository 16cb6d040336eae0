"""SQLite: the schema, its migrations, and the only SQL."""
