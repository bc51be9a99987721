"""The one place that puts rules into words.

`english` and `plain_text` need only the runtime, so any stage may use them. The others read the
model.
"""
