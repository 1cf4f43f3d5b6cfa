"""Claims, figures, the book's build and the report."""
