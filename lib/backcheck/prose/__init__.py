"""What a message says: its claims, guesses and admissions."""
