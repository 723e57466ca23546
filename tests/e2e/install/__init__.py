"""Installing and uninstalling, in scratch homes."""
