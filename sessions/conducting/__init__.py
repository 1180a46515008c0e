"""What the site keeps for conducting: taught patterns, ensembles, and uploaded palm paths."""
