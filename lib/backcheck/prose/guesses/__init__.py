"""Hedged statements, and which of them are guesses."""
