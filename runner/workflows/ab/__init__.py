"""`ab`: compare two configurations by measuring them in alternation."""
