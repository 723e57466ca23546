"""The table of agents."""
