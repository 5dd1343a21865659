"""`python -m tokivision`, for when the scripts folder is not on PATH."""

from .cli import main

if __name__ == "__main__":
    main()
