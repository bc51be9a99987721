"""Odds as text, JSON and CSV."""
