"""Code as a reader would type it in a notebook."""

import os

import numpy as np

import lassobook as lb


def define(source, **values):
    """The function `one` that the source defines."""
    namespace = {"__name__": "__main__", "np": np, "lb": lb, "os": os, **values}
    exec(source, namespace)
    return namespace["one"]
