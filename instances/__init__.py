"""Seeded generators of realistic models with meaningful names."""
