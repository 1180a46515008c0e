"""From a palm's path to its bars and beats. `reading.py` runs the steps."""
