"""Seated performers on a stage, as a video."""
