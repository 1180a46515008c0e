"""A student's assignments and how they are getting on."""
