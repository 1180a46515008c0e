"""Our own form, for the wire and the disk: a trimmed frame is a packet, and a recording a run of them."""
