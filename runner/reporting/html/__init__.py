"""The HTML report: one self-contained page with tables and plots for any number of results."""
