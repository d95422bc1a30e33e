from pages.widgets.count_sweep import show_sweep
from pages.widgets.frame import page
from pages.widgets.live_runs import show_live
from pages.widgets.settings_form import training_form
from pages.widgets.stored_runs import show_stored

with page("train") as view:
    training_form(view.workspace, view.need_corpus())
    show_sweep(view.workspace, view.need_corpus())
    show_live(view)
    show_stored(view)
