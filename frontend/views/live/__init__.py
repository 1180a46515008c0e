"""The page to play by, and the cameras that feed it."""
