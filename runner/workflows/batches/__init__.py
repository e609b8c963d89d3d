"""Fit a job's batch to the memory."""
