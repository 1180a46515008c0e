"""A take's replay, its comments, the teacher's examples, and the film to keep."""
