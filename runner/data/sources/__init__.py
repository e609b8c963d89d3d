"""Stored datasets: the formats that records and their annotations are read from."""
