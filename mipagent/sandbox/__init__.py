"""Runs code that does not ship in the package, in a process that the operating system confines."""
