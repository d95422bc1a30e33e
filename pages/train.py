from pages.views.train.count_sweep import show_sweep
from pages.views.train.live_runs import show_live
from pages.views.train.settings_form import training_form
from pages.views.train.stored_runs import show_stored
from pages.widgets.frame import page

with page("train") as view:
    training_form(view.workspace, view.need_corpus())
    show_sweep(view.workspace, view.need_corpus())
    show_live(view)
    show_stored(view)
