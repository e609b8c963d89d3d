"""`tune`: the fastest setting within a time budget."""
