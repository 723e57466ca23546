"""Shows findings and figures, in a terminal or as a page."""
