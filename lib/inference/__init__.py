"""A curve that you can report: `smooth`, `jump`, and the questions that they answer.

Every answer is a weighted sum of y, so one model of the noise gives all their standard errors.
In the order in which they are used:

    rows       the reader's columns, checked and sorted by x (`control_columns`)
    bins       runs of neighbouring rows, and the weights that LOESS gives to their means
    controls   taking other variables out of y
    smoothing  the curve at one span, and its residuals
    noise      the variance of any weighted sum (`clusters`, `serial`)
    analysis   choosing the span (`span`), and turning weights into estimates
    intervals  from standard errors to intervals and p-values
    answers    the weights behind each answer
    curve      `smooth` (`summary`, `results`, `pictures`)
    cutoff     `jump`

docs/inference.md gives the method, and book/references.md its sources.
"""
