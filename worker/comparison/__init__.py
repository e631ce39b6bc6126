"""Comparing runs from their stored sums, with no model loaded."""
