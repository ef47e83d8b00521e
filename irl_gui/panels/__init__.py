"""The panels and bars around the maps."""
