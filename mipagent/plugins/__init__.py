"""mipagent as a solver inside modelling libraries."""
