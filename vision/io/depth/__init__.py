"""Depth recordings as other programs write them: frame folders, and RealSense files."""
