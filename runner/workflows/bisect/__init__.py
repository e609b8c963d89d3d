"""`bisect`: find the commit at which the speed changed."""
