"""The state that views share. Nothing here is a widget."""
