"""Solution files: one module per family of formats."""
