"""The HP 35s display: find it, fit the dot grid, decode, draw."""
