"""The page on which the written answers are marked."""
