"""Ng and Russell's Algorithm 1, the linear program.

``problem``      what is maximised, in plain arrays
``program``      the same as constraint blocks for the solver
``optima``       finds an optimum by the cheapest exact way: ``single_cell``, else a ``shortlist``
``automatic``    what is solved when the user sets no λ
``near_field``   its proof, on a large world, that one cell will do
``method``       the settings and the public functions
"""
