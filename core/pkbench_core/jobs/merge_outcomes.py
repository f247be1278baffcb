"""Joins the outcomes of a job's stages into its result, and derives the figures that need several."""

import statistics
from collections.abc import Mapping

from pkbench_core.jobs.record import Outcome, Performance, Result
from pkbench_core.records.failure import Failure
from pkbench_core.records.figures import Figures
from pkbench_core.records.hardware import Fmax, SeedTiming, Timing


def add_outcome(result: Result, outcome: Outcome) -> None:
    """Adds what a stage found. Timing waits for all the seeds: see ``add_routes``."""
    result.simulation = outcome.simulation or result.simulation
    result.wrong_cases = outcome.wrong_cases or result.wrong_cases
    result.utilization = outcome.utilization or result.utilization
    result.conversion_check = outcome.conversion_check or result.conversion_check
    result.netlist_check = outcome.netlist_check or result.netlist_check
    result.provenance.netlist_hash = outcome.netlist_hash or result.provenance.netlist_hash
    result.warnings += [warning for warning in outcome.warnings if warning not in result.warnings]
    result.artifacts |= outcome.artifacts
    result.provenance.steps += outcome.steps
    for step in outcome.steps:
        result.provenance.tools |= step.tools


def add_routes(result: Result, outcomes: Mapping[int, Outcome]) -> Failure | None:
    """Adds timing and performance from the seeds' outcomes, and returns the failure that they amount to.

    The router can loop for ever on one seed, so a seed that ran out of time is only a warning while
    another has routed.
    """
    failures = {seed: outcome.failure for seed, outcome in outcomes.items() if outcome.failure}
    result.provenance.seeds = sorted(outcomes)
    if (timing := _timing(outcomes)) is None:
        return next(iter(failures.values()), None)
    add_timing(result, timing)
    result.warnings += [f"Seed {seed} is left out of Fmax: {failure.message}" for seed, failure in failures.items()]
    return next((failure for failure in failures.values() if failure.kind != "timeout"), None)


def add_timing(result: Result, timing: Timing) -> None:
    result.timing = timing
    if result.simulation and result.simulation.interval_cycles and result.simulation.cycles and result.utilization:
        timed = Figures.of(result).at_clock(timing.fmax_mhz.median, result.simulation.block_bits)
        result.performance = Performance.model_validate(timed, from_attributes=True)


def _timing(outcomes: Mapping[int, Outcome]) -> Timing | None:
    routes = {seed: outcome.route for seed, outcome in outcomes.items() if outcome.route}
    if not routes:
        return None
    rates = {seed: route.fmax_mhz for seed, route in routes.items()}
    middle = sorted(rates, key=rates.__getitem__)[(len(rates) - 1) // 2]
    return Timing(
        fmax_mhz=Fmax(min=min(rates.values()), median=statistics.median(rates.values()), max=max(rates.values())),
        seeds=[SeedTiming(seed=seed, fmax_mhz=rates.get(seed)) for seed in sorted(outcomes)],
        critical_path=routes[middle].critical_path,
        critical_path_seed=middle,
        lower_bound=routes[middle].lower_bound,
        capped=routes[middle].capped,
    )
