"""Conducting's own pages, and its part of the live, take and history pages."""
