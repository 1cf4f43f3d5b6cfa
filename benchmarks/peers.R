# Time one call in glmnet or lars, and print the result as worker.py does.
# Arguments: a file of doubles (y, X, times, events and a grid); n; p; the call; alpha; steps.
args <- commandArgs(TRUE)
n <- as.integer(args[2])
p <- as.integer(args[3])
call <- args[4]
alpha <- as.numeric(args[5])
steps <- as.integer(args[6])

connection <- file(args[1], "rb")
y <- readBin(connection, "double", n)
X <- readBin(connection, "double", n * p)
dim(X) <- c(n, p)
time <- readBin(connection, "double", n)
status <- readBin(connection, "double", n)
grid <- readBin(connection, "double", 1000)
close(connection)
options(warn = -1)
suppressMessages({
  library(glmnet)
  library(lars)
})

seconds_since <- function(start) as.numeric(Sys.time() - start, units = "secs")

# Run a loop for a second, and book the time that the rest of it would take.
sampled <- function(step, total) {
  start <- Sys.time()
  done <- 0
  while (done < total && (done < 3 || seconds_since(start) < 1)) {
    step()
    done <- done + 1
  }
  skipped <<- seconds_since(start) * (total / done - 1)
}

lasso <- function(X, y) as.numeric(glmnet(X, y, lambda = alpha)$beta)

# glmnet's usual 100 penalties, from the first knot down to where lassobook's steps end.
path_to_alpha <- function(response, family) {
  first <- glmnet(X, response, family, nlambda = 3, lambda.min.ratio = 0.99)$lambda[1]
  function() glmnet(X, response, family, lambda.min.ratio = alpha / first)
}

run <- switch(call,
  "path" = ,
  "covariance test, given sigma" = function() lars(X, y, max.steps = steps, use.Gram = p <= 500),
  "logistic test" = path_to_alpha(y > 0, "binomial"),
  "Cox test" = path_to_alpha(survival::Surv(time, status), "cox"),
  "Lasso, sparse" = ,
  "Lasso, dense" = function() lasso(X, y),
  "Lasso" = function() cv.glmnet(X, y, nfolds = 10, lambda = grid),
  "residual bootstrap" = function() {
    fitted <- drop(X %*% lasso(X, y))
    sampled(function() lasso(X, fitted + sample(y - fitted, replace = TRUE)), 1000)
  },
  "paired bootstrap" = function() {
    refit <- function() {
      rows <- sample(n, replace = TRUE)
      lasso(X[rows, ], y[rows])
    }
    sampled(refit, 200)
  }
)

invisible(glmnet(X[1:20, 1:5], y[1:20]))  # warm up
best <- Inf
first_start <- Sys.time()
repeat {
  skipped <- 0
  start <- Sys.time()
  result <- run()
  best <- min(best, seconds_since(start) + skipped)
  if (seconds_since(first_start) > 0.5) break
}

breach <- "null"
if (call %in% c("Lasso, sparse", "Lasso, dense")) {
  gradient <- drop(crossprod(X, y - X %*% result)) / n / alpha
  breach <- max(ifelse(result != 0, abs(gradient - sign(result)), abs(gradient) - 1))
}
peak_line <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
megabytes <- as.numeric(gsub("\\D", "", peak_line)) / 1024
cat(sprintf(
  '{"seconds": %g, "scaled_up": %s, "megabytes": %g, "breach": %s}\n',
  best, tolower(skipped > 0), megabytes, breach
))
