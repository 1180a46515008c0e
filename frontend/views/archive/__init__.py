"""Collections of videos, and the movement in them."""
