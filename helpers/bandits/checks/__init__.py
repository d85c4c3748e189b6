"""Whether a fit can be trusted: recovery, comparison and predictive checks."""
