"""One-call matplotlib figures.

Each function draws on ``ax``, or on a new figure, and returns the axes. Later calls on the same
axes take the next colour and extend the legend.
"""
