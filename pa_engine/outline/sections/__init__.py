"""The sections that pages, reports, the terminal and notebooks share. One with nothing to say yields no block."""
