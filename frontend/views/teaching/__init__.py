"""A teacher's postures, and teaching them to CAMIT."""
