"""Files, tables and graphs to a `Network`, and back.

`files.read` is the way in. A format (`delimited`, `workbook`, `in_memory`, …) gives a `Table`, `roles` says which
column is which, and `assemble` makes the network. A `ReadAttempt` records every choice along the way.
"""
