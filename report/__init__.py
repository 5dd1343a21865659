"""A report of a misread: its zip, the frames that are kept for one, and what it holds."""
