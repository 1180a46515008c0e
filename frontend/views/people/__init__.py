"""Signing in, the roster, invitations, consent, and what the site holds about a student."""
