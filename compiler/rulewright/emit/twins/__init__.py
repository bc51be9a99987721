"""A second form of a rule, for a table where nobody listens: the same meaning, in less time.

`plan` picks the calls to write in place, `unfolding` leaves a `residue` of the rule, `tidying`
shortens that, and `printing` writes it with the emitter's own expressions.
"""
