import numpy as np
from scipy.optimize import rosen, rosen_der

from posmi_core.numerics import lbfgs


def test_it_finds_the_floor_of_rosenbrocks_valley_and_stays_there():
    known, values = {}, []

    def objective(x):
        known["last"] = x
        return -rosen(x), -rosen_der(x)

    lbfgs.begin(known, objective, np.full(10, -1.2))
    for _ in range(150):
        lbfgs.ascend(known, objective)
        values.append(known["value"])
        assert known["last"] is known["weights"]
    np.testing.assert_allclose(known["weights"], 1, atol=1e-6)
    assert values == sorted(values) and lbfgs.pace(known) < 1e-12


def test_it_backs_away_from_what_is_not_a_number():
    def objective(x):
        return (-((x[0] - 0.1) ** 2) if x[0] < 0.2 else np.nan), -2 * (x - 0.1)

    lbfgs.begin(known := {}, objective, np.zeros(1))
    for _ in range(5):
        lbfgs.ascend(known, objective)
    np.testing.assert_allclose(known["weights"], 0.1)
