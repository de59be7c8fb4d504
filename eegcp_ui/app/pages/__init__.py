"""One module for each page, with a `show()` that draws it. `navigation.py` lists them."""
