"""A live take: an agent's socket, the sockets of the pages that watch it, and the channel layer between."""
