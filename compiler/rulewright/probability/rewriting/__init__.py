"""Rewrites a body into one with the same odds that is easier to plan."""
