# Writes data.csv, and the intercepts and coefficients that R's pls package fits to it.
# Run it in this folder with `Rscript pls.R`.
library(pls)
set.seed(7)
shared <- rnorm(80)
X <- round(sapply(c(1, 1, 0.1, 5, 1000, 2), function(unit) unit * (shared + rnorm(80) + 3)), 5)
y <- as.integer(X[, 1] - X[, 2] + 10 * X[, 3] + rnorm(80) > 3)
write.table(cbind(y, X), "data.csv", sep = ",", row.names = FALSE, col.names = FALSE)

rows <- NULL
for (scaled in c(FALSE, TRUE)) {
  fit <- plsr(y ~ X, ncomp = 6, method = "oscorespls", scale = scaled)
  for (count in 1:6) {
    found <- drop(coef(fit, ncomp = count, intercept = TRUE))
    if (scaled) found[-1] <- found[-1] / fit$scale
    rows <- rbind(rows, c(scaled, count, found))
  }
}
write.table(rows, "coefficients.csv", sep = ",", row.names = FALSE, col.names = FALSE)
