"""Every view, form, template and ES module."""
