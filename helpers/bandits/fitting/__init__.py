"""The search for the best parameters, their intervals, and pooling."""
