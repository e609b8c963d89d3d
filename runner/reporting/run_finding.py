"""What one result shows, in sentences."""

from runner import kinds
from runner.analysis import ranking, standings, unranked
from runner.kinds.common.catalogue import declared
from runner.reporting import report_tables
from runner.reporting.causes import each_cause_once
from runner.result import Result


def text(result: Result) -> str:
    """Return the finding, or an empty text if the result has no figures."""
    if own := explanation(result):
        return own
    figures = "; ".join(report_tables.headlines(result))
    if figures and "name" in result.model:
        return f"{result.model['name']}: {figures}."
    return f"{figures}." if figures else ""


def explanation(result: Result) -> str:
    """Return the finding that the result's kind gives, or an empty text if it has none of its own."""
    finding = kinds.named(result.kind).finding
    return finding(result) if finding else ""


def warnings(result: Result) -> list[str]:
    return [f"Warning: {each.message} {each.remedy}" for each in each_cause_once(result.warnings)]


def in_its_sweep(result: Result) -> list[str]:
    """Return a sentence on a job's place in each ranking of its sweep, or on why it was not paired."""
    if result.awaits_pairing:
        return ["This is its first pass. Its speed is logged once its sweep has timed the jobs in pairs."]
    if result.is_withdrawn:
        return [standings.WITHDRAWN]
    found = []
    for each in result.standings:
        place = f"In {declared(each.metric).label}, it ranks {each.rank} of {each.jobs}"
        if each.is_contended:
            found.append(f"{each.method} {ranking.CONTENDED}")
        elif each.position:
            interval = f"95% confidence interval {each.low:.2f} to {each.high:.2f}"
            found.append(
                f"{place}, at {each.speed:.2f}x the speed of {each.baseline} ({interval}). {each.method}"
            )
        else:
            found.append(f"{place}, and the other jobs' speeds are relative to it. {each.method}")
    if result.sweep and not result.is_trial and (reason := unranked.reason(result)):
        found.append(f"It is not ranked, because {reason}.")
    return found or ([standings.ALONE] if standings.PAIRED in result.metrics else [])
