"""A line that says how a figure came about."""

from irl_engine.experiments.configuring import all_specs
from irl_engine.experiments.outcome import Outcome
from irl_gui.panels.scores import relevant_scores
from irl_gui.text import counted, number

_ALWAYS = ("gamma", "slip", "expert", "seed")


def caption_line(outcome: Outcome, of_method: bool = True) -> str:
    """The world, the main settings and any that were changed, and with ``of_method`` its result."""
    experiment, specs = outcome.experiment, all_specs()
    own = {"method", *experiment.method.specs()}
    ran = of_method and not (experiment.kept_reward or experiment.challenge)
    settings = []
    for name, value in experiment.applicable_settings().items():
        spec = experiment.method.specs().get(name) or specs[name]
        wanted = name in _ALWAYS or (value != spec.default and name not in ("method", "lam"))
        if wanted and (ran or name.rpartition(".")[2] not in own):
            text = number(value, 6) if isinstance(value, float) else spec.choices.get(value, value)
            text = {True: "yes", False: "no"}[value] if isinstance(value, bool) else text
            settings.append(f"{spec.label}: {text}")
    if experiment.observation.uses_episodes:
        settings.append(counted(len(experiment.demonstrations), "episode"))
    sentences = [experiment.world.name[:80], "; ".join(settings)]
    if of_method:
        lam, texts = outcome.summary().lambda_used, outcome.scores.readable()
        method = experiment.method.title if ran else "A kept or guessed reward"
        sentences.insert(1, method + (f", λ = {number(lam, 4)}" if lam is not None else ""))
        sentences.append(
            "; ".join(f"{k}: {texts[k]}" for k in relevant_scores(outcome) if k in texts)
        )
    return " ".join(f"{each}." for each in sentences if each)
