"""The mathematics that all methods share: MDPs, planning, margins, scores and the LP solver."""
