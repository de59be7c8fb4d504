"""The guided lesson: a simulated world, run through the product's own conformal code."""
