"""Likelihoods of many players at once."""
