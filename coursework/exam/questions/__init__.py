"""The public bank: one question to a file, named for its chapter."""
