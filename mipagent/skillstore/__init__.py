"""Skill stores: immutable versions, and the history of how each came about."""
