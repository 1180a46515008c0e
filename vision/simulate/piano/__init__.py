"""A pianist: hands, room and camera, as single frames or as a take, in depth or in colour."""
