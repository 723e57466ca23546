"""Holds a coding agent to its evidence."""

__version__ = "0.2.0"
