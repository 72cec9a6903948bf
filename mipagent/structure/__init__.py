"""What a model is made of: row classes, column families and groups of columns that belong together."""
