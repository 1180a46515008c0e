"""Keeping what the site holds: backups, the check of files, disk use and retention."""
