"""Follow a live game, and guide the player move by move."""
