"""A take: its upload, its score, its replay and its downloads."""
