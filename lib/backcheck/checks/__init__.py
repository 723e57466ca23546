"""The four checks. Each is pure, and its package loads no more than a substring gate."""
