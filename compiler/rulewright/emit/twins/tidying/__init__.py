"""The passes over a residue, each of which keeps its meaning."""
