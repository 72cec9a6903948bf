"""Readers and checks that depend on no solver."""
