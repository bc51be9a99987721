"""What names and types mean where some code stands."""
