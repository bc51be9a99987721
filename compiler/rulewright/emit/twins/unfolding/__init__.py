"""Partial evaluation: runs through a rule and those that it calls, on values that are names."""
