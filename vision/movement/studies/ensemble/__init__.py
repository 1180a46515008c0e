"""Who moves with whom, and who moves first."""
