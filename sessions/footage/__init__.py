"""A take's recording and sound: how they are uploaded, stored and read."""
