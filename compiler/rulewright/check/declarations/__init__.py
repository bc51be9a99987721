"""Checks each declaration, and then how they depend on one another."""
