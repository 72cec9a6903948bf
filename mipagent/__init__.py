"""An agent for hard mixed-integer programs."""
