"""The public interface: paths, tests, estimators and the bootstrap."""
