"""Many patients: splits, the figures of the paper, and the report that holds them."""
