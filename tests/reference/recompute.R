# Recompute the outputs of lars and glmnet from the inputs in this folder, and compare.
# Run it here, with `Rscript recompute.R`. It needs lars, glmnet and jsonlite.
suppressMessages({
  library(lars)
  library(glmnet)
  library(jsonlite)
})
glmnet.control(thresh = 1e-24, maxit = 1e8)

stored <- function(name) unname(as.matrix(read.csv(paste0(name, ".csv"), header = FALSE)))
record <- function(name) fromJSON(paste0(name, ".json"))

compare <- function(what, recomputed, expected) {
  stopifnot(length(recomputed) == length(expected))
  difference <- max(abs(as.numeric(recomputed) - as.numeric(expected)))
  cat(sprintf("%-32s %.0e\n", what, difference))
  stopifnot(difference < 1e-8)
}

for (name in c("a_sim", "a_sim_raw")) {
  expected <- record(name)
  x <- stored(paste0(name, "_X"))
  y <- drop(stored(paste0(name, "_y")))
  path <- lars(x, y, type = "lasso", normalize = expected$normalize, intercept = TRUE)
  compare(paste(name, "knots"), path$lambda, expected$knots)
  compare(paste(name, "actions"), unlist(path$actions), expected$actions)
  compare(paste(name, "coef"), coef(path), stored(paste0(name, "_coef")))
}

# The lasso fits that hdi is given: the initial one, and each column's on the others.
expected <- record("b_lasso_proj")
x <- scale(stored("b_X"))
lasso <- function(x, y, lambda) as.numeric(glmnet(x, y, lambda = lambda, standardize = FALSE)$beta)
nodewise_residual <- function(j) x[, j] - x[, -j] %*% lasso(x[, -j], x[, j], expected$lambda_nodewise)
compare("b sds", attr(x, "scaled:scale"), expected$sds)
compare("b betainit_std", lasso(x, drop(stored("b_y")), expected$lambda_init), expected$betainit_std)
compare("b Z", sapply(seq_len(ncol(x)), nodewise_residual), stored("b_Z"))

for (name in c("standardized", "raw")) {
  expected <- record("d_cv_glmnet")[[name]]
  cv <- cv.glmnet(
    stored("d_X"), drop(stored("d_y")),
    lambda = expected$lambda, foldid = drop(stored("d_fold0")) + 1, standardize = name != "raw"
  )
  compare(paste("d", name, "cvm, cvsd"), c(cv$cvm, cv$cvsd), c(expected$cvm, expected$cvsd))
  compare(
    paste("d", name, "lambdas"),
    c(cv$lambda.min, cv$lambda.1se), c(expected$lambda_min, expected$lambda_1se)
  )
  compare(paste("d", name, "coef"), t(as.matrix(coef(cv$glmnet.fit))), stored(paste0("d_", name, "_coef")))
}
