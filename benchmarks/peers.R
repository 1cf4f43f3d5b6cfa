# Time one call in glmnet or lars. Arguments: data file, n, p, call, alpha, small alpha, steps.
args <- commandArgs(TRUE)
n <- as.integer(args[2]); p <- as.integer(args[3]); call <- args[4]
alpha <- as.numeric(args[if (call == "Lasso, dense") 6 else 5])
connection <- file(args[1], "rb")
y <- readBin(connection, "double", n)
X <- readBin(connection, "double", n * p); dim(X) <- c(n, p)
close(connection)
suppressMessages({ library(glmnet); library(lars) })

fit <- function(X, y) as.numeric(glmnet(X, y, lambda = alpha, standardize = FALSE)$beta)
sampled <- function(step, total) {  # time part of a loop, and scale up
  start <- Sys.time(); done <- 0
  while (done < total && (done < 3 || as.numeric(Sys.time() - start, units = "secs") < 1)) { step(); done <- done + 1 }
  skipped <<- as.numeric(Sys.time() - start, units = "secs") * (total / done - 1)
  NULL
}
run <- switch(call,
  "path" = , "covariance test" = function() {
    lars(X, y, max.steps = as.integer(args[7]), use.Gram = p <= 500); NULL
  },
  "Lasso, sparse" = , "Lasso, dense" = function() fit(X, y),
  "Lasso, CV" = function() { cv.glmnet(X, y, nfolds = 10, lambda.min.ratio = 0.01); NULL },
  "residual bootstrap" = function() {
    fitted <- drop(X %*% fit(X, y))
    sampled(function() fit(X, fitted + sample(y - fitted, replace = TRUE)), 1000)
  },
  "paired bootstrap" = function() sampled(function() { i <- sample(n, replace = TRUE); fit(X[i, ], y[i]) }, 200)
)
invisible(glmnet(X[1:20, 1:5], y[1:20]))
best <- Inf; deadline <- Sys.time() + 0.5
repeat {
  skipped <- 0; start <- Sys.time(); coef <- run()
  best <- min(best, as.numeric(Sys.time() - start, units = "secs") + skipped)
  if (Sys.time() > deadline) break
}
breach <- "null"
if (!is.null(coef)) {
  gradient <- drop(crossprod(X, y - X %*% coef)) / n / alpha
  breach <- max(ifelse(coef != 0, abs(gradient - sign(coef)), abs(gradient) - 1))
}
peak <- as.numeric(gsub("\\D", "", grep("VmHWM", readLines("/proc/self/status"), value = TRUE))) / 1024
cat(sprintf('{"seconds": %g, "scaled_up": %s, "megabytes": %g, "breach": %s}\n', best, tolower(skipped > 0), peak, breach))
