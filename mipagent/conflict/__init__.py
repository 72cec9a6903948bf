"""Why a model is infeasible: a small set of rows and bounds that conflict, and the least-violating point."""
