"""Conducting on the site: taught patterns, ensembles, and what its replays need."""
