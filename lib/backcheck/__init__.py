"""Holds a coding agent to its evidence."""

__version__ = "0.1.0"
