"""Clocks drawn in ordinary fonts: guides' diagrams and fan-made clones."""
