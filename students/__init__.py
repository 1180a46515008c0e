"""People, their cameras, and who may see what."""
