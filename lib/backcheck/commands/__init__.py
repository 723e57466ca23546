"""The subcommands of `backcheck`. Each has `configure(parser)` and `run(arguments)`."""
