"""Turn a master into handouts: for a class, for Gradescope, or for practice."""
