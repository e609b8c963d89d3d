"""`ref=`: run a commit's code from a temporary checkout, and only ever read the user's repository."""
