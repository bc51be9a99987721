"""Works a rule out once, on values that are decision diagrams over its rolls.

A plan carries all that the rest of a rule may read, which is every face if the rule comes back to
a pool. A diagram keeps only what tells its own value apart, whatever order that was found in.
"""
