"""`mipagent.solve`: the command, run for a Python program on a model of its own."""
