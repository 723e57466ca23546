"""Replays past sessions and counts what happened in them."""
