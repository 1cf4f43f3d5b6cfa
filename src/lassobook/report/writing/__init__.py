"""The analysis as a reader sees it: sentences, tables and figures."""
