"""Hand posture at the piano, after Johnson, Damian and Tzanetakis (2019)."""
