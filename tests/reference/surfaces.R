# Writes r-table.csv and r-surfaces.csv. Run from the repository root: Rscript tests/reference/surfaces.R
set.seed(1)

# Surfaces in two to four predictors: normal, skewed and correlated columns, and tied ones.
n <- 150
table <- signif(data.frame(a = rnorm(n), b = 100 * rlnorm(n), c = runif(n), tied = rpois(n, 9)), 6)
table$c <- signif(table$c + table$a / 3, 6)
table$y <- with(table, signif(sin(a) * c + log(b) + tied / 5 + rt(n, 3) / 3, 6))
table$w <- round(runif(n, 0.2, 3), 2)
answers <- NULL
for (columns in c("a+b", "c+tied", "a+b+c", "a+b+c+tied")) for (span in c(0.4, 3)) for (degree in 0:2)
  for (kind in c("plain", "weighted", "robust")) {
    fit <- loess(as.formula(paste("y ~", columns)), table, span = span, degree = degree,
      weights = if (kind == "weighted") w else rep(1, n), surface = "direct", statistics = "exact",
      family = if (kind == "robust") "symmetric" else "gaussian")
    between <- predict(fit, (table[1:3, ] + table[4:6, ]) / 2, se = TRUE)
    answers <- rbind(answers, data.frame(columns, span, degree, kind, signif(data.frame(
      fitted = fit$fitted[1:3], between = between$fit, se = between$se.fit, df = fit$trace.hat), 13)))
  }
write.csv(table, "tests/reference/r-table.csv", row.names = FALSE, quote = FALSE)
write.csv(answers, "tests/reference/r-surfaces.csv", row.names = FALSE, quote = FALSE)
