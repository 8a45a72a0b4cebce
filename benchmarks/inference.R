# mgcv's side of benchmarks/inference.py. Rscript inference.R bands|speed FOLDER
suppressMessages(library(mgcv))
arguments <- commandArgs(trailingOnly = TRUE)
path <- function(name) file.path(arguments[2], name)
rows <- read.csv(path("rows.csv"))
at <- read.csv(path("at.csv"))

band <- function(model, at) {
  fit <- predict(model, at, se.fit = TRUE)
  margin <- qnorm(0.975) * fit$se.fit
  cbind(fit$fit - margin, fit$fit + margin)
}

if (arguments[1] == "bands") {
  edges <- lapply(split(rows, rows$sample), function(one) {
    k <- min(20, length(unique(one$x)))
    band(gam(y ~ s(x, k = k), data = one, method = "REML"), at[at$sample == one$sample[1], ])
  })
  write.table(do.call(rbind, edges), path("out.txt"), row.names = FALSE, col.names = FALSE)
} else {
  seconds <- function(fit) {
    times <- replicate(if (nrow(rows) > 1e4) 3 else 15, sum(system.time(band(fit(), at))[1:2]))
    median(times)
  }
  write(c(
    seconds(function() gam(y ~ s(x, k = 20), data = rows, method = "REML")),
    seconds(function() bam(y ~ s(x, k = 20, bs = "cr"), data = rows, discrete = TRUE))
  ), path("out.txt"))
}
