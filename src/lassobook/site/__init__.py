"""Executing the chapters, staging the pages, and building the book."""
