"""What backcheck keeps on disk: config, signals and the fault log."""
