"""Takes umap-learn's place in the processes that tests start, since that is slow to load.

`tests/jobs/test_layouts.py` tries the real one.
"""


class UMAP:
    def __init__(self, init, **settings):
        self._start = init

    def fit_transform(self, vectors):
        return self._start
