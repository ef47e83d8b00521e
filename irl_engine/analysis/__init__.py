"""Questions about a solved experiment. Each takes it, a memo and a progress callback."""
