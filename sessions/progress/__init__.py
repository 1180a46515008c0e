"""What a student's takes add up to: streaks, bests, goals, trends, and who needs a teacher first."""
