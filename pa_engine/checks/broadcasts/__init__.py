"""Accounts that write to many at once, and the network without them."""
