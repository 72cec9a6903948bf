"""Worker processes, and the data-only protocol that they speak."""
