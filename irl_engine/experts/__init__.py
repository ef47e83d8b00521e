"""Who is being watched, and what an inverse method gets to see of them."""
