# Writes r-mgcv.csv, the R figures that book/from-r.ipynb quotes. It needs mgcv and sandwich.
# A test holds the page's R code to be the code below.
# Run from the repository root: Rscript tests/reference/mgcv.R
set.seed(1)
for (name in c("wages", "mcycle", "traffic", "huron", "senate"))
  assign(name, read.csv(sprintf("lib/data/%s.csv", name)))

library(mgcv)
band <- function(model, at, ...) {
  p <- predict(model, at, se.fit = TRUE, ...)
  margin <- 1.96 * p$se.fit
  cbind(p$fit - margin, p$fit + margin)
}
g <- gam(wage ~ s(school), data = wages,
         method = "REML")
wage_12 <- band(g, data.frame(school = 12))

at <- data.frame(times = c(5, 30))
even <- gam(accel ~ s(times, k = 20),
            data = mcycle, method = "REML")
crash_even <- band(even, at)

uneven <- gam(
  list(accel ~ s(times, k = 20), ~ s(times)),
  family = gaulss(), data = mcycle)
crash_uneven <- band(uneven, at)[, c(1, 3)]

traffic$state <- factor(traffic$state)
at <- data.frame(beer_tax = 0.5, state = "AL")
naive <- gam(deaths ~ s(beer_tax),
             data = traffic, method = "REML")
mixed <- update(naive, ~ . + s(state, bs = "re"))
tax_naive <- band(naive, at)
tax_mixed <- band(mixed, at, exclude = "s(state)")

refit <- function(d) loess(
  deaths ~ beer_tax, d, span = 1, surface = "direct")
states <- split(traffic, traffic$state)

misses <- lapply(names(states), function(s) {
  fit <- refit(traffic[traffic$state != s, ])
  states[[s]]$deaths - predict(fit, states[[s]])
})
state_mse <- mean(unlist(misses)^2)

draws <- replicate(1999, {
  drawn <- sample(states, replace = TRUE)
  predict(refit(do.call(rbind, drawn)), at)
})
tax_boot <- quantile(draws, c(0.025, 0.975))

at <- data.frame(year = 1930)
fresh <- gam(level ~ s(year, k = 40), data = huron,
             method = "REML")
ar1 <- gamm(level ~ s(year), data = huron,
                correlation = corAR1(form = ~ year),
                method = "REML")
lake_fresh <- band(fresh, at)
lake_ar1 <- band(ar1$gam, at)

blocks <- split(huron, (rank(huron$year) - 1) %/% 14)

basis <- function(x) predict(
  g, data.frame(school = x), type = "lpmatrix")
interval <- function(w, model) {
  se <- sqrt(drop(w %*% vcov(model) %*% w))
  sum(w * coef(model)) + c(-1.96, 1.96) * se
}
rise <- function(x) colMeans(
  basis(x + 0.01) - basis(x - 0.01)) / 0.02
slope_12 <- interval(rise(12), g)
average_slope <- interval(rise(wages$school), g)

bend <- gam(wage ~ school + s(school, m = c(2, 0)),
            data = wages, method = "REML")
p_value <- summary(bend)$s.table[, "p-value"]

p <- predict(g, data.frame(school = 12), se.fit = TRUE)
one_worker <- c(p$fit) +
  c(-1.96, 1.96) * sqrt(c(p$se.fit)^2 + g$sig2)

wages$sex <- factor(wages$sex)
two <- gam(wage ~ sex + s(school, by = sex),
           data = wages, method = "REML")
at <- data.frame(school = 12, sex = c("male", "female"))
rows <- predict(two, at, type = "lpmatrix")
gap_12 <- interval(rows[1, ] - rows[2, ], two)

held <- gam(wage ~ s(school) + exper + sex,
            data = wages, method = "REML")
per_year <- coef(held)["exper"]

yes <- gam(I(wage > 10) ~ s(school), data = wages,
           family = binomial, method = "REML")
chance_6 <- plogis(band(yes, data.frame(school = 6)))

near <- subset(senate, abs(margin) < 20)
lines <- lm(next_vote ~ I(margin >= 0) * margin, near,
            weights = (1 - abs(margin / 20)^3)^3)
se <- sqrt(sandwich::vcovCL(lines, near$state)[2, 2])
jump <- coef(lines)[2] + c(-1.96, 1.96) * se

block_misses <- lapply(seq_along(blocks), function(b) {
  fit <- loess(level ~ year, do.call(rbind, blocks[-b]), span = 1, surface = "direct")
  blocks[[b]]$level - predict(fit, blocks[[b]])
})

intervals <- rbind(
  wage_12 = c(wage_12), even_5 = crash_even[1, ], even_30 = crash_even[2, ],
  uneven_5 = crash_uneven[1, ], uneven_30 = crash_uneven[2, ],
  tax_naive = c(tax_naive), tax_mixed = c(tax_mixed), tax_boot,
  lake_fresh = c(lake_fresh), lake_ar1 = c(lake_ar1),
  slope_12, average_slope, one_worker, gap_12, chance_6 = c(chance_6), jump)
numbers <- c(state_mse = state_mse, block_mse = mean(unlist(block_misses)^2),
             p_value = unname(p_value), per_year = unname(per_year))
# A single number is stored as an interval of no width.
figures <- signif(rbind(intervals, cbind(numbers, numbers)), 10)
write.csv(data.frame(name = rownames(figures), lower = figures[, 1], upper = figures[, 2]),
          "tests/reference/r-mgcv.csv", row.names = FALSE, quote = FALSE)
