"""A curve that you can report: `smooth`, `jump`, and the questions that they answer.

Every answer is a weighted sum of y, so one model of the noise gives all their standard errors.
In the order in which they are used:

    rows       the reader's columns, checked and sorted by x (`control_columns`)
    bins       runs of neighbouring rows, so that the work does not grow with their number
    windows    the weights that LOESS gives to each bin
    controls   taking other variables out of y
    noise      how much the bins' means vary by chance (`clusters`, `serial`)
    span       choosing the span
    analysis   those steps in order, and the standard errors that follow
    margins    from standard errors to intervals (`student`, for the t distribution)
    curve      `smooth` and its answers (`support`, `linearity`, `prediction`, `summary`,
               `results`, `pictures`)
    cutoff     `jump` (`carrying`, for the error in reaching the cutoff)
"""
