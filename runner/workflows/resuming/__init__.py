"""Save each measurement as it ends, and go on from those if nothing that they depend on has changed."""
