"""Inverse reinforcement learning on sparse MDPs."""

__version__ = "1.0.0"
