"""A run, or a folder of them, as people read it: in the terminal and as report.html."""
