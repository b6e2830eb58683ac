"""The commands that are written in Python. The C++ command hands over to them."""
