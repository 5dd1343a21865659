"""Annotate whole folders of pictures."""

# A batch keeps its records in this folder, inside the output folder.
HIDDEN_FOLDER = ".tokivision"
