"""ContraWR: what it takes in, its networks, training and inference."""
