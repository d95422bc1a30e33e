import numpy as np
from scipy.optimize import rosen, rosen_der

from posmi_core.numerics import lbfgs


def test_it_finds_the_floor_of_rosenbrocks_valley_and_stays_there():
    ascent, values = lbfgs.Ascent(), []

    def objective(x):
        ascent.last = x
        return -rosen(x), -rosen_der(x)

    lbfgs.begin(ascent, objective, np.full(10, -1.2))
    for _ in range(150):
        lbfgs.ascend(ascent, objective)
        values.append(ascent.value)
        assert ascent.last is ascent.weights
    np.testing.assert_allclose(ascent.weights, 1, atol=1e-6)
    assert values == sorted(values) and lbfgs.recent_gain(ascent) < 1e-12


def test_it_backs_away_from_what_is_not_a_number():
    def objective(x):
        return (-((x[0] - 0.1) ** 2) if x[0] < 0.2 else np.nan), -2 * (x - 0.1)

    lbfgs.begin(ascent := lbfgs.Ascent(), objective, np.zeros(1))
    for _ in range(5):
        lbfgs.ascend(ascent, objective)
    np.testing.assert_allclose(ascent.weights, 0.1)
