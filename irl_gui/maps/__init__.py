"""Maps: what they show, how that is drawn, and the linked views on screen."""
