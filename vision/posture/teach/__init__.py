"""Teaching by example, whatever the camera: learning from labels, and choosing what to ask."""
