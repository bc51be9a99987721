"""Has a twin look up what its rule gave before, by just the parts of the arguments that it reads.

`reading` finds those parts, `keys` writes them as a key, and `recalling` decides where that pays.
"""
