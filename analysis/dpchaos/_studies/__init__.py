"""Studies that go beyond one run. Each gives a Dataset with a `kind` and a `summary`."""
