"""Time two jobs in alternation. `ab`, a sweep's ranking and `tune` differ only in when they stop."""
