"""A comparison for the terminal, for a pull request, and as a page."""
