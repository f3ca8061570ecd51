"""Results in words and as tables of text, for every interface.

All of it is plain text and can hold users' own names, so whoever shows it must escape it.
"""
