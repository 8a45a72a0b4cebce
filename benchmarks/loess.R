# Times R's loess on a job that benchmarks/peers.py has written to a folder.
arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[1])
surface <- arguments[2]
want <- arguments[3]
degree <- as.integer(arguments[4])
family <- arguments[5]
numbers <- function(name) readBin(name, "double", file.size(name) / 8)
x <- numbers("x"); y <- numbers("y"); spans <- numbers("spans"); at <- data.frame(x = numbers("at"))
rows <- matrix(as.integer(numbers("rows")) + 1L, ncol = numbers("samples"))
statistics <- if (want %in% c("score", "errors")) "approximate" else "none"

one <- function(x, y, span) {
  fit <- loess(y ~ x, span = span, degree = degree, family = family, surface = surface,
               statistics = statistics)
  switch(want,
    curves = predict(fit, at),
    fitted = fit$fitted,
    score = length(x) * sum(fit$residuals^2) / (length(x) - fit$trace.hat)^2,
    errors = predict(fit, se = TRUE)$fit)
}
job <- function() unlist(lapply(spans, function(span)
  lapply(seq_len(ncol(rows)), function(i) one(x[rows[, i]], y[rows[, i]], span))), use.names = FALSE)

times <- NULL
while (sum(times) < 1 && length(times) < 200) {
  started <- Sys.time()
  answer <- suppressWarnings(job())
  times <- c(times, as.numeric(Sys.time() - started, units = "secs"))
}
writeBin(c(min(times), answer), "result")
