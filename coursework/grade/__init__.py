"""Keep a record of every submission and mark, and derive the gradebook from it."""
