"""What keeps happening in a student's or a collection's recordings, and what a teacher calls it."""
