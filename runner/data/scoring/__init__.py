"""Score a detector's boxes against a dataset's."""
