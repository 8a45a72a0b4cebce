# Times R on a job that benchmarks/predictors.py has written to a folder.
arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[1])
train <- read.csv("train.csv")
columns <- setdiff(names(train), "y")
if (arguments[2] == "surface") {
  job <- function() loess(reformulate(columns, "y"), train, surface = "direct", statistics = "none")
} else {
  suppressMessages(library(mgcv))
  job <- function() gam(reformulate(sprintf("s(%s)", columns), "y"), data = train)
}
cpu <- function() sum(proc.time()[1:2])
first <- cpu()
fit <- job()
seconds <- cpu() - first
if (seconds < 1) {  # The clock counts milliseconds, so short jobs are timed in batches.
  runs <- ceiling(0.1 / max(seconds, 0.002))
  seconds <- min(replicate(3, {
    started <- cpu()
    for (i in seq_len(runs)) job()
    (cpu() - started) / runs
  }))
}
answer <- if (arguments[2] == "surface") fitted(fit) else predict(fit, read.csv("test.csv"))
writeBin(c(seconds, as.numeric(answer)), "result")
