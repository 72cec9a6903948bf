"""What a worker can do in a trial. An operator is a plain function of a `Context` and its parameters."""
