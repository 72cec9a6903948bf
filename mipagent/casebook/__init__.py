"""Cases from real runs, retrieved by structure."""
