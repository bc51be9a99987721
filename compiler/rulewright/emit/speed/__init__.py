"""What makes the emitted code quick, with its meaning unchanged."""
