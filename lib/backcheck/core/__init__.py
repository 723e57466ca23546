"""What every layer shares: the model of a session, settings, limits and paths."""
