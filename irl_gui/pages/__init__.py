"""The pages of the drawer below the maps."""
