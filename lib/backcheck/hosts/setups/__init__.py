"""What the agents have in common in how hooks are registered, looked over and tried."""
