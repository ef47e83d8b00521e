"""An experiment, and the one way to run it."""
