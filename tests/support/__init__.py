"""What several test modules need, by subject."""
