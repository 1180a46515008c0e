"""`camit serve`: Daphne in this process, and the rest in children that it keeps alive."""
