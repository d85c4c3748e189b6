"""What `read_trials` must work out: the options, and the order of the trials."""
