"""What the book and the report share: running a notebook, and installing its output."""
