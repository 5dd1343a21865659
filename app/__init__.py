"""The jobs that the commands run, one a module."""
