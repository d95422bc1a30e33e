from pages.views.experiments.form import experiment_form
from pages.views.experiments.results import show_experiments, stored_experiments
from pages.widgets.frame import page

with page("experiments") as view:
    grids = stored_experiments(view.workspace)
    if view.digest or not grids:  # an experiment outlives its corpora
        experiment_form(view.workspace, view.need_corpus())
    show_experiments(grids)
