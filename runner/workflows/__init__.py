"""What the parent process does for each command: run, sweep, `ab` and `tune`. It never imports torch."""
