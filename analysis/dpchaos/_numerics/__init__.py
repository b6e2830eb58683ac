"""What is computed from results. docs/python.md gives the methods."""
