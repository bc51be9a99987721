"""Runs a plan on every state at once."""
