"""From a user's table to a report: reading the file, making X and y, and writing the page."""
