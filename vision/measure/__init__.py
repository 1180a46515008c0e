"""Measures that several analyses share."""
