"""`camit serve --demo`: a simulated studio, put through the real pipeline."""
