"""A researcher's shelf of videos, and the movement measured in them."""
