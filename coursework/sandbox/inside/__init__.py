"""The only part of ``coursework`` that a sandbox holds, where it is the package ``inside``.

It has no test, and a notebook that tampers with it can change nothing but its own answers.
"""
