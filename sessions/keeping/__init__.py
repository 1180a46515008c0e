"""Keeping what the site holds, and letting it go: backups, checks, retention, export and deletion."""
