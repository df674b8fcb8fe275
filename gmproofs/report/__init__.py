"""One record of results, rendered for the terminal, JSON, notebooks and HTML."""
