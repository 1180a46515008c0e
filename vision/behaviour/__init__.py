"""Recurring behaviours found with no labels, and rare ones learned from a few examples."""
