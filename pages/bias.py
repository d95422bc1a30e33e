import streamlit as st

from pages.views.bias import batch_size_study, sweep
from pages.widgets.frame import page
from pages.widgets.messages import friendly_errors

with page("bias") as view:
    view.need_corpus()
    st.markdown(
        "Each objective takes the logarithm of cluster shares, which a minibatch can only "
        "estimate. So its gradient is not just **noisy**, which averages out, but **biased**: "
        "wrong on average. The paper holds that this breaks the Brown objective and spares the "
        "variational one. Test that on your corpus."
    )
    with friendly_errors():
        if view.run and view.run.method.has_gradients:
            sweep.show(view.run)
        else:
            sweep.offer_run(view)
    st.subheader("Does it matter?", anchor=False)
    batch_size_study.show(view)
