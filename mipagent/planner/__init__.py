"""Which hypotheses to test, and which of them gets the next free core."""
