"""What is made of a measured video: its comparison with motion capture, and its coordination."""
