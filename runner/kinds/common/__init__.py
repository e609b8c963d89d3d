"""What the kinds are declared with, and the figures and tables that several of them share."""
