# Writes the r-*.csv files, the answers that the tests hold lib and the book to.
# Run from the repository root: Rscript tests/reference/loess.R
set.seed(1)
wages <- read.csv("lib/data/wages.csv")
crash <- read.csv("lib/data/mcycle.csv")
noisy <- function(x) data.frame(x = signif(x, 6), y = signif(sin(x) + rnorm(length(x), 0, 0.3), 6))
sets <- list(
  wages = data.frame(x = wages$school, y = round(wages$wage, 4))[seq(1, 3294, by = 8), ],
  mcycle = data.frame(x = crash$times, y = crash$accel),
  even = noisy(runif(400, 0, 10)),
  skewed = noisy(rlnorm(400)),
  clustered = noisy(rnorm(150, c(0, 3, 10), 0.2)),
  cars = data.frame(x = cars$speed, y = cars$dist)
)
inputs <- answers <- NULL
for (name in names(sets)) {
  d <- sets[[name]]
  d$w <- round(runif(nrow(d), 0.2, 3), 2)
  inputs <- rbind(inputs, cbind(data = name, d))
  at <- quantile(d$x, c(0, 0.1, 0.4, 0.8, 1), type = 1, names = FALSE)
  # At span 0.3, R's neighbourhood at 12 years of schooling is empty.
  for (span in c(if (name == "wages") 0.5 else 0.3, 0.75, 4)) for (degree in 0:2)
    for (kind in c("plain", "weighted", "robust", "weighted robust")) {
      robust <- grepl("robust", kind)
      fit <- suppressWarnings(loess(y ~ x, d,
        weights = if (grepl("weighted", kind)) w else rep(1, nrow(d)), span = span, degree = degree,
        family = if (robust) "symmetric" else "gaussian", surface = "direct", statistics = "exact"))
      p <- suppressWarnings(predict(fit, data.frame(x = at), se = TRUE))
      # With se = TRUE, R's predictions from a robust fit ignore the prior weights.
      p$fit <- suppressWarnings(predict(fit, data.frame(x = at)))
      answers <- rbind(answers, data.frame(data = name, span, degree, kind, at, fit = signif(p$fit, 13),
        se = if (robust) NA else signif(p$se.fit, 13), df = if (robust) NA else signif(fit$trace.hat, 13),
        sigma = if (robust) NA else signif(p$residual.scale, 13)))
    }
}
write.csv(inputs, "tests/reference/r-data.csv", row.names = FALSE, quote = FALSE)
write.csv(answers, "tests/reference/r-loess.csv", row.names = FALSE, quote = FALSE)

# What R does with the whole wage data, thin neighbourhoods included. NA marks an error.
cases <- expand.grid(span = c(0.3, 0.36, 0.4, 0.75, 4), surface = c("direct", "interpolate"),
                     at = c(3:16, 11.5), stringsAsFactors = FALSE)
cases$fit <- mapply(function(span, surface, at) tryCatch(suppressWarnings(signif(predict(
  loess(wage ~ school, wages, span = span, surface = surface, statistics = "none"),
  data.frame(school = at)), 13)), error = function(e) NA), cases$span, cases$surface, cases$at)
write.csv(cases, "tests/reference/r-wages.csv", row.names = FALSE, quote = FALSE)

write.csv(data.frame(fit = signif(loess(accel ~ times, crash)$fitted, 13)),
          "tests/reference/r-mcycle-default.csv", row.names = FALSE, quote = FALSE)
