"""Cycle accounting: where one run's cycles went, and where a slower run lost them."""
