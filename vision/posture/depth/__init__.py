"""Posture as a depth camera overhead sees it."""
