"""Asking for background work, and a worker's hold on it. `sessions.worker` does the work."""
