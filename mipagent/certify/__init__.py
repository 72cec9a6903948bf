"""Writes certificates. Floating point finds each step, and the verifier's own rules then take it exactly."""
