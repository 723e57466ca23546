"""The hedge model's labels and trainer, and the restoring of the transcripts behind them."""
