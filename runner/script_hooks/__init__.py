"""The code that runs inside a user's script, to find its steps and to apply Runner's settings.

The script may have another environment than Runner, so nothing here imports more than torch and the standard
library. It must import nothing from `runner` inside a function, since the name is the script's by then.
"""
