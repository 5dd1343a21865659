"""Stand-ins for devices and services that the tests cannot have."""
