"""Where a conductor's palms and shoulders are, in depth and in ordinary video."""
