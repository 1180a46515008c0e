"""Following a conductor as it happens, from the past only."""
