"""Prints what SciPy gives for the inputs of src/verdict/tests/scipy.rs:

    python3 scripts/reference.py > tests/fixtures/scipy.json

Each answer comes from one of SciPy's own functions. None uses a formula or a constant of ours.
"""

import json

import numpy as np
from scipy import optimize, signal, stats

BASE = [1.0, 1.2, 0.9, 1.1, 1.9]
HEAD = [1.5, 1.4, 1.7, 1.45, 1.6]
SERIES = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3, 2]
P_VALUES = [0.04, 0.001, 0.5, 0.03, 0.9, 0.012]
# Two hundred evenly spaced quantiles of the normal distribution.
SYMMETRIC = stats.norm.ppf(np.linspace(0.0025, 0.9975, 200)).round(4).tolist()


def t_test(head: list[float], base: list[float], trim: float = 0) -> list[float]:
    """The p-value, and the ends of the 95% interval. With a trim it is Yuen's test."""
    result = stats.ttest_ind(head, base, trim=trim)
    return [result.pvalue, *result.confidence_interval()]


def paired_t_test(head: list[float], base: list[float]) -> list[float]:
    result = stats.ttest_rel(head[: len(base)], base[: len(head)])
    return [result.pvalue, *result.confidence_interval()]


def rank_autocorrelation(values: list[int]) -> float:
    scores = stats.zscore(stats.rankdata(values))
    by_lag = signal.correlate(scores, scores)[len(scores) - 1 :]
    return float(by_lag[1] / by_lag[0])


def smallest_step(runs: int) -> float:
    """The step, in standard deviations, that a t-test at 5% finds four times in five."""
    freedom = 2 * runs - 2
    critical = stats.t.ppf(0.975, freedom)

    def power(step: float) -> float:
        return float(stats.nct.sf(critical, freedom, step * np.sqrt(runs / 2)))

    return float(optimize.brentq(lambda step: power(step) - 0.8, 0.1, 5))


one_run_p, *one_run_interval = t_test([3.0], SYMMETRIC)
answers = {
    "base": BASE,
    "head": HEAD,
    "series": SERIES,
    "p_values": P_VALUES,
    "symmetric": SYMMETRIC,
    "student": t_test(HEAD, BASE),
    "yuen": t_test(HEAD, BASE, trim=0.2),
    "paired": paired_t_test(HEAD, BASE),
    "one_run_p": [one_run_p],
    "one_run_interval": one_run_interval,
    "ranks": stats.rankdata(SERIES).tolist(),
    "quantiles": np.quantile(SERIES, [0.1, 0.5, 0.75]).tolist(),
    "autocorrelation": [rank_autocorrelation(SERIES)],
    "adjusted": stats.false_discovery_control(P_VALUES).tolist(),
    "t_quantiles": stats.t.ppf(0.975, [1, 2, 8.5, 200]).tolist(),
    "smallest_steps": [smallest_step(runs) for runs in (5, 10, 40)],
}
print(json.dumps(answers, indent=1))
