"""Following a box through a video with a correlation filter."""
