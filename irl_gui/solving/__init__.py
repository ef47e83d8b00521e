"""Running the engine without making the window wait."""
