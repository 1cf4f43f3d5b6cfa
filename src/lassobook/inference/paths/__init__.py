"""Solution paths, and the tests that are made along them."""
