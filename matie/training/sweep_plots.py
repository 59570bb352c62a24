"""The plots that end a sweep."""

import logging
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib
import optuna

from matie.core.files import replacing

logger = logging.getLogger(__name__)


def write_plots(study: optuna.Study, directory: Path) -> None:
    """`history.png`, and `importance.png` once the trials' values differ."""
    matplotlib.use("agg")
    from matplotlib import pyplot
    from optuna.visualization.matplotlib import plot_optimization_history, plot_param_importances

    finished = study.get_trials(states=[optuna.trial.TrialState.COMPLETE])
    plots: dict[str, Callable[[optuna.Study], Any]]
    plots = {"history": plot_optimization_history, "importance": plot_param_importances}
    if len({trial.value for trial in finished}) < 2:
        logger.info("No importance plot: it needs two finished trials with different values.")
        del plots["importance"]
    for name, plot in plots.items():
        with (
            warnings.catch_warnings(action="ignore"),
            replacing(directory / f"{name}.png") as scratch,
        ):
            figure = plot(study).figure
            figure.savefig(scratch, format="png", bbox_inches="tight")
            pyplot.close(figure)
