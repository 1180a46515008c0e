"""Posture's part of the live, take and history pages."""
