"""Finding the playing surface and the hands in a depth picture."""
