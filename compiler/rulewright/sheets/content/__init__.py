"""Parts of a ruleset as blocks of a document. Any layout may use them."""
