"""From a command line, through Hydra, to a plan of validated jobs."""
