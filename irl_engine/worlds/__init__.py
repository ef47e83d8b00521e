"""The worlds that can be solved: painted grids, and the two continuous ones of the paper."""
