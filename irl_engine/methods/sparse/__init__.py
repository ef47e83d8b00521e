"""The Sparse Bayesian method. ``method`` is the place to start."""
