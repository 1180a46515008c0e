"""Hand and body landmarks in colour pictures, from MediaPipe's models run in LiteRT."""
