"""What a message asserts that the session's record could bear out."""
