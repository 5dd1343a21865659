"""The rules and the searches. Standard library only."""
