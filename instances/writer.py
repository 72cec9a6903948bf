"""Generated models are written by the product's writer."""

from mipagent.mps_writer import write_mps as write_mps
