"""What the bootstrap returns: a result for ranking, or a result for inference."""
