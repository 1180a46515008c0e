"""CSV and its kin: cells in general, and the tables that are recordings."""
