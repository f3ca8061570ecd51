"""From results to sections of sentences, tables and chart specifications. Nothing here computes a result.

All of it is plain text and can hold users' own names, so whoever renders it must escape it.
"""
