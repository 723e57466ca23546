"""What one call did: its commands, runs, changes and git events."""
