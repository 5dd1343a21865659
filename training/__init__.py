"""What fits the network and the filter, on renders alone. It is not installed."""
