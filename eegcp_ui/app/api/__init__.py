"""What the viewer asks of Python. An endpoint takes a desk and a query; `routes` lists them."""
