"""Takes: their recordings, uploads, live sockets and background runs."""
