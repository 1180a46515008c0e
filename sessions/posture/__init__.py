"""What the site stores about posture: a teacher's categories, labels, and what was learnt from them."""
