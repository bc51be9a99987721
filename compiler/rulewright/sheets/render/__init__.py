"""Writes a document as Markdown, HTML or PDF. Nothing here knows of rulesets."""
