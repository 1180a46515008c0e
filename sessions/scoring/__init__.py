"""From a take's frames to its results, the same for a live take and in the worker."""
