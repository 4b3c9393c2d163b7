"""Prints the SciPy values that src/verdict/tests.rs checks the statistics against:

    python3 scripts/reference.py > tests/fixtures/scipy.json
"""

import json

import numpy as np
from scipy import stats

base, head = np.array([1.0, 1.2, 0.9, 1.1, 1.9]), np.array([1.5, 1.4, 1.7, 1.45, 1.6])
series = np.array([3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8.0, 9, 7, 9, 3, 2])
p_values = [0.04, 0.001, 0.5, 0.03, 0.9, 0.012]
student = stats.ttest_ind(head, base)
scores = stats.zscore(stats.rankdata(series))


def yuen_side(values):
    capped = stats.mstats.winsorize(values, limits=(0, 0.2))
    return stats.trim1(values, 0.2, tail="right").mean(), capped.var() * 5 / (4 * 3)


(low, low_variance), (high, high_variance) = yuen_side(base), yuen_side(head)
above, below = (np.sum(np.clip(sign * (series - np.median(series)), 0, None) ** 2) / 8 for sign in (1, -1))
spread = np.sqrt((0.85 * above + 0.15 * below) * (1 + 1.57 / 17))
print(json.dumps({
    "base": list(base), "head": list(head), "series": list(series), "p_values": p_values,
    "student": [student.pvalue, *student.confidence_interval()],
    "yuen": [3 * 2 * stats.t.sf((high - low) / np.sqrt(low_variance + high_variance), 6)],
    "band": [2 * stats.t.sf((20 - np.median(series)) / spread, 16), 20 - np.median(series) - stats.t.ppf(0.975, 16) * spread],
    "ranks": list(stats.rankdata(series)),
    "quantiles": list(np.quantile(series, [0.1, 0.5, 0.75])),
    "autocorrelation": [np.correlate(scores, scores, "full")[len(scores)] / len(scores)],
    "adjusted": list(stats.false_discovery_control(p_values)),
    "t_quantiles": list(stats.t.ppf(0.975, [1, 2, 8.5, 200])),
    "smallest_step": [(stats.t.ppf(0.975, 8) + stats.t.ppf(0.8, 8)) * 0.1 * np.sqrt(2 / 5)],
}, indent=1))
