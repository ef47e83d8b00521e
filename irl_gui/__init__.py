"""The IRL Workbench window. It holds no mathematics: that is all in ``irl_engine``."""
