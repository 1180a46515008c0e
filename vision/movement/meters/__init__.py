"""What is measured in one region."""
