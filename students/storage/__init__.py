"""Where a take's or a student's folder really is: on a disk that every machine shares, or in a bucket."""
