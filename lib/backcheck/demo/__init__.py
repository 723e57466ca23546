"""A short scripted session, played through the real hook scripts."""
