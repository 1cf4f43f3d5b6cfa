"""From the bytes of a file to the terms of a model. `table.load` runs the steps."""
