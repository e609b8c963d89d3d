"""The validated, immutable form of a run's config. Nothing here imports torch, so bad input fails fast.

Default values are in `conf/`, not here.
"""
