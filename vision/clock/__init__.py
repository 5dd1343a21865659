"""The clock: find the ring, read the discs and the hands, track, draw."""
