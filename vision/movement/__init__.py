"""Performers' movement from ordinary video."""
