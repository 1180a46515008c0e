"""Measured movement, read back and compared: with motion capture, and between performers."""
