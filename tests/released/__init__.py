"""What each release offers and what its users have stored, which every later release must keep working.

A folder here is named by a release's commit, and make_samples.py fills it by running that release.
"""
