"""Looks at real repositories."""
