"""From a rule to a plan, which keeps only what can affect the answer."""
