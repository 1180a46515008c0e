"""Posture as an ordinary camera sees it, from the landmarks of each hand."""
