"""The one reader: files, columns, names and times, and the doubts that it asks about."""
