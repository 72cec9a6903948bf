"""Constructions that give valid bounds whatever is chosen for them. None of them knows of the run."""
