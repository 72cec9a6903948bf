"""The outer loop: it proposes changes to the skills, and accepts those that a holdout proves. See loop.py."""
