"""The other agents' real CLIs, offline."""
