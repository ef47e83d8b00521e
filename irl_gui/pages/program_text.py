"""Algorithm 1's linear program, written out as rich text."""

import re

from irl_engine.analysis.anatomy import Anatomy, Constraint
from irl_gui.text import counted, number

_MOST_TERMS = 6
_MARGIN = "*m*(*s*, *a*)"


def program_html(lp: Anatomy) -> str:
    if not lp.rivals:
        return "<p>The expert never prefers one action to another, so the program is empty.</p>"
    html = _program(lp) + _rounds(lp) + _one_margin(lp) + _optimum(lp) + _binding(lp)
    # As in Markdown, *x* is a variable. As in TeX, _[s] is a subscript.
    return re.sub(r"_\[(.+?)]", r"<sub>\1</sub>", re.sub(r"\*(\w+)\*", r"<i>\1</i>", html))


def _program(lp: Anatomy) -> str:
    least = f"min_[*a*] {_MARGIN}"
    margins, price, norm = (number(each, 4) for each in (lp.margin_sum, lp.lam, lp.reward_norm))
    priced = "*c*(*s*) " if lp.other_price != 1 else ""
    objective = number(lp.objective, 4)
    rivals = f"{counted(lp.rivals, 'rival action')} in {counted(lp.contested_states, 'cell')}"
    lines = [
        (
            "maximise",
            f"Σ_[*s*] {f'*p*({least})' if lp.soft else least} − λ Σ_[*s*] {priced}|*R*(*s*)|",
            f"= {margins} − {price} × {norm} = <b>{objective}</b>",
        ),
        ("where", f"{_MARGIN} = (*P*_[π](*s*) − *P*_[*a*](*s*)) *V*", rivals),
        ("", "*R* = (*I* − γ*P*_[π]) *V*", f"{counted(lp.states, 'unknown')}, one for each cell"),
    ]
    if priced:
        prices = f"*c*(*s*) = 1 in terminal goals, else {number(lp.other_price)}"
        lines.append(("", prices, "automatic: a terminal pays only once"))
    if lp.soft:
        lines.append(("", "*p*(*x*) = min(*x*, 2*x*)", "soft: a wrong preference counts double"))
    bound = f"{counted(lp.cells_at_bound, 'cell')} at the bound"
    lines.append(("subject to", f"|*R*(*s*)| ≤ {number(lp.r_max)}", bound))
    if not lp.soft:
        binding = f"{lp.binding_count:,} of {lp.rivals:,} bind"
        lines.append(("", f"{_MARGIN} ≥ 0 for each rival", binding))
    if lp.ties:
        lines.append(("", f"{_MARGIN} = 0 for each tied action", counted(lp.ties, "tie")))
    table = "".join(
        f"<tr><td class=k>{a}</td><td>{b}</td><td class=k>{c}</td></tr>" for a, b, c in lines
    )
    return (
        "<p><b>Algorithm 1</b> looks for the reward *R* under which the expert's actions π win by "
        f"the widest margins, and pays λ for each unit of reward.</p><table>{table}</table>"
        "<p>To make this linear, each minimum becomes a variable that is at most every margin of "
        "its cell, and each |*R*(*s*)| one that is at least ±*R*(*s*). With the values *V*, that "
        f"makes {lp.variables:,} variables.</p>"
    )


def _rounds(lp: Anatomy) -> str:
    if not lp.rounds:
        return ""
    rounds = " ".join(
        f"One round, for {counted(unexplained, 'cell')}, added reward in {added:,}."
        for unexplained, added in lp.rounds
    )
    return (
        "<p><b>Further rounds.</b> That optimum left cells where a rival ties or wins. So the "
        f"automatic mode solved again, counting only their margins. {rounds} The map shows the "
        "sum, and the rest of this page is about the first program.</p>"
    )


def _one_margin(lp: Anatomy) -> str:
    if lp.widest is None or not lp.nonzero_cells:
        return ""
    return (
        "<p><b>One margin, written out.</b> Each weight is how much likelier the expert's action "
        "is than the rival to reach that cell. The widest margin here is</p>"
        f"<table>{_line(lp.widest)}</table>"
    )


def _optimum(lp: Anatomy) -> str:
    return (
        "<p><b>Why λ matters.</b> One unit of reward, placed as well as it can be, earns margins "
        f"of λ₀ = {number(lp.critical_lambda, 4)}. At a higher price no reward pays for itself, "
        f"and the answer is zero. At λ = {number(lp.lam, 4)}, the reward is non-zero in "
        f"{counted(lp.nonzero_cells, 'cell')}.</p>"
    )


def _binding(lp: Anatomy) -> str:
    if not lp.nonzero_cells or not lp.binding:
        return ""
    more = lp.binding_count - len(lp.binding)
    state = "draws level or wins" if lp.soft else "draws level"
    return (
        f"<p><b>The constraints that bind.</b> Here a rival {state}, so these are what shapes the "
        "reward, and where the recovered policy may depart.</p>"
        f"<table>{''.join(map(_line, lp.binding))}</table>"
        + (f"<p class=k>…and {more:,} more.</p>" if more else "")
    )


def _line(constraint: Constraint) -> str:
    terms = constraint.terms[:_MOST_TERMS]
    symbols = " ".join(f"{'+' if w > 0 else '−'} {number(abs(w))} *V*{cell}" for w, cell in terms)
    rest = " + …" if len(constraint.terms) > _MOST_TERMS else ""
    margin = number(round(constraint.margin, 5))
    return (
        f"<tr><td class=k>{constraint.cell}</td>"
        f"<td class=k>{constraint.expert_action} over {constraint.rival_action}</td>"
        f"<td>{symbols.removeprefix('+ ')}{rest} = <b>{margin}</b></td></tr>"
    )
