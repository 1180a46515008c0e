"""Scenes with known answers, for training, tests and the demo."""
