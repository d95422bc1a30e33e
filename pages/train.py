from pages.views.train.charts import await_references
from pages.views.train.count_sweep import show_sweep
from pages.views.train.live_runs import show_live
from pages.views.train.settings_form import training_form
from pages.views.train.stored_runs import show_stored
from pages.widgets.frame import page
from pages.widgets.pacing import let_browser_paint

with page("train") as view:
    training_form(view.workspace, view.need_corpus())
    show_sweep(view.workspace, view.need_corpus())
    show_live(view)
    let_browser_paint()
    show_stored(view)
    await_references(view.runs)
