"""The download for Windows: what tokivision.exe starts with, and how it is built and tried."""
