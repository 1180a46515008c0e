"""What happens to the picture as a whole: the camera, cuts, and the faults of an archive."""
