"""The LP reader: NumPy cuts the text into lexemes, and a regular expression checks their order."""
