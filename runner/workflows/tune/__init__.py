"""`tune`: search for the fastest setting within a time budget."""
