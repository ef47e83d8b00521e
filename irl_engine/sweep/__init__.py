"""Worlds × methods × settings × seeds, on any executor, into one CSV that can be resumed."""

from irl_engine.sweep.running import MAX_RUNS, Tally, sweep

__all__ = ["MAX_RUNS", "Tally", "sweep"]
