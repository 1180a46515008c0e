"""What keeps happening in recordings: finding it, naming it, and finding more of it."""
