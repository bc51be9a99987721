"""Writes each sort of declaration."""
