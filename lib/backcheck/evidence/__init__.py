"""What the session's record holds that bears on a claim."""
