"""The pages of a measured video's studies."""
