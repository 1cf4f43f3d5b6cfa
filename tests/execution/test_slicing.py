"""Which cells a figure needs."""

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from lassobook.execution.slicing import cells_for

SET_UP = "import numpy as np\nchapter = Chapter()"
FIGURE = "chapter.figure('fig', data=x)"


@pytest.mark.parametrize(
    ("sources", "needed"),
    [
        (["x = 1", "y = slow()", "chapter.say(x)"], [0]),
        (["x = slow()", "x = 2"], [1]),
        (["x = {}", "x['a'] = y", "x.update(b=1)", "np.save(x)"], [0, 1, 2]),
        (["y = 1", "x = 1", "x += y"], [0, 1, 2]),
        (["x = 1", "if quick:\n    x = 2"], [0, 1]),
        (["def f(): return k", "k = 1", "x = f()"], [0, 1, 2]),
        (["k = slow()", "def f(k): return k", "x = f(1)"], [1, 2]),
        (["k = 1", "def f(k=k): return k", "x = f()"], [0, 1, 2]),
        (["k = slow()", "x = [k for k in range(3)]"], [1]),
        (["x = 1", "y = [x for x in range(3)]"], [0]),
        (["k = 1", "x = [k for k in k]"], [0, 1]),
        (["rng = make()", "y = draw(rng)", "x = draw(rng)"], [0, 1, 2]),
    ],
)
def test_the_cells_that_a_figure_needs(sources, needed):
    notebook = new_notebook(cells=[*map(new_code_cell, [SET_UP, *sources, FIGURE, "slow()"])])
    kept = [cell.source for cell in cells_for(notebook, "fig")]
    assert kept == [SET_UP, *(sources[k] for k in needed), FIGURE]


def test_an_id_may_be_put_together_and_an_unknown_one_runs_everything():
    sources = [SET_UP, "chapter.figure(f'fig-{name}')", "slow()"]
    notebook = new_notebook(cells=[*map(new_code_cell, sources)])
    assert len(cells_for(notebook, "fig-wild")) == 2
    assert len(cells_for(notebook, "other")) == 3
