"""The process boundary: run each measurement in a fresh worker process, without importing torch each time.

`child/` runs in the workers, and `fork_server` in a process of its own, which forks them. The other
modules run in the parent process, though the workers also use `messages` and `exit_status`.
"""
