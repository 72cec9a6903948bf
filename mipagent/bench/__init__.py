"""Timed jobs, their stored trajectories, and the rule that scores them."""
