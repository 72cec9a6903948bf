"""Hypotheses from outside the skill: written by an LLM or by the user, and tested like any other."""
