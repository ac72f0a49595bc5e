"""scikit-learn's own checks of an estimator, in whichever version is installed."""

from unittest import SkipTest

import pytest
from sklearn.utils import estimator_checks

from ..samples import each_selector


def checks_of(selector):
    if hasattr(estimator_checks, "estimator_checks_generator"):  # from 1.6
        return estimator_checks.estimator_checks_generator(selector)
    return estimator_checks.check_estimator(selector, generate_only=True)


@each_selector
@pytest.mark.filterwarnings("ignore")
def test_check_estimator(selector_type):
    passed, failures = 0, []
    for selector, check in checks_of(selector_type()):
        try:
            check(selector)
        except SkipTest:
            continue
        except Exception as error:
            failures.append(f"{check}: {error!r}")
        else:
            passed += 1
    assert failures == []
    assert passed > 25
