"""One module per client: its folders, its words, and its logs as Evidence."""
