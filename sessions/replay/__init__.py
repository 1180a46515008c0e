"""What goes with a replay: its sound, its comments, the teacher's examples, and the film to keep."""
