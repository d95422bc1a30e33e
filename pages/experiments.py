from pages.views.experiments.form import experiment_form
from pages.views.experiments.results import show_experiments
from pages.widgets.frame import page

with page("experiments") as view:
    experiment_form(view.workspace, view.need_corpus())
    show_experiments(view.workspace)
