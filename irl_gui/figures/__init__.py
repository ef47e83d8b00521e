"""Whatever is on show, as a figure, a table or an animation."""
