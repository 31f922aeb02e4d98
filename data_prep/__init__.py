"""Scripts that rebuild `rankedcoref/data/`; `make data` runs them in order."""
