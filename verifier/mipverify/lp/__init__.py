"""The LP reader: one regular expression per statement, and one pass over many terms at a time."""
