"""Teaching by example, as the site does it. The learning itself is in `vision.posture.teach`."""
