"""The MPS reader: NumPy over the bytes, one chunk of lines at a time."""
