"""Ordinary video and its sound, through FFmpeg."""
