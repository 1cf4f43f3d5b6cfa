"""Fits on the standardised scale, where columns go by number.

There the columns have mean square 1, and they and the response are centred if there is an
intercept. A matrix has a *row* for each column of X, and a batch a row for each response.
"""
