"""The designs over which a search ranges: an operation's architectures, each with the values of its parameters."""

import itertools
import math
import random
from collections.abc import Iterator, Mapping, Sequence

from pkbench_core.errors import BadRequestError, choose, quote
from pkbench_core.jobs.defaults import default_parameters
from pkbench_core.records.manifest import Manifest, Parameter, evaluate
from pkbench_core.search.records import SearchRequest, Trial
from pkbench_core.sweep.expansion import allowed_values, listed_items, values_of
from pkbench_core.targets.devices import DEVICES
from pkbench_core.targets.families import family_of
from pkbench_core.targets.strategies import DEFAULT_STRATEGY, STRATEGIES

_MAX_LISTED = 5000
"""So many combinations are held against the constraints, to see whether few enough remain to try them all."""
_SAMPLE = 100


def _takes(knob: Parameter, values: Sequence[object]) -> bool:
    whole = [value for value in values if isinstance(value, int)]
    if len(values) == 1 or not knob.choices:
        return len(whole) == len(values) and all(map(knob.allows, whole))
    return any(map(knob.allows, whole)) and min(knob.choices) <= whole[0] and whole[-1] <= max(knob.choices)


class Space:
    def __init__(self, request: SearchRequest, manifest: Manifest) -> None:
        self.request, self._manifest = request, manifest
        self.operation = choose("operation", request.operation, manifest.operations)
        self.device = choose("device", request.device, DEVICES)
        self.set = request.set or manifest.default_set
        self._architectures = {
            name: choose("architecture", name, self.operation.architectures)
            for name in values_of("architecture", request.architecture or "all", self.operation.architectures)
        }
        self._strategies = values_of("strategy", request.strategy, STRATEGIES) if request.strategy else []
        for name in self._strategies:
            choose("strategy", name, STRATEGIES)

        declared: dict[str, Parameter] = dict(manifest.parameters)
        for each in self._architectures.values():
            declared |= each.parameters
        for name in request.parameters:
            choose("parameters", name, declared)
        self.fixed = {name: self._only_value(name) for name in request.parameters if name in manifest.parameters}
        """Overrides of the set."""
        self.mathematics = choose("set", self.set, manifest.sets) | self.fixed
        self.axes = {name: self._axes_of(name) for name in self._architectures}
        """By architecture, the values of each parameter, rising."""
        self.shipped: list[Trial] = []
        """Designs whose cycles and area came with pkbench. They are no candidates, and only guide the sampling."""

    def _only_value(self, name: str) -> int:
        first, *others = values_of(f"parameters.{name}", self.request.parameters[name])
        if others or not isinstance(first, int):
            raise BadRequestError(f"parameters.{name}", "it changes the answers, so a search takes one whole number")
        return first

    def _axes_of(self, architecture: str) -> dict[str, Sequence[int]]:
        axes: dict[str, Sequence[int]] = {}
        for name, knob in self._architectures[architecture].parameters.items():
            allowed = allowed_values(knob)
            axes[name] = allowed if isinstance(allowed, range) else sorted(allowed)
            if name in self.request.parameters:
                given = values_of(f"parameters.{name}", self.request.parameters[name], allowed)
                axes[name] = sorted(value for value in given if isinstance(value, int) and knob.allows(value))
        return axes

    def check_values(self) -> None:
        """Refuses a value that none of the architectures takes. Of a range, only the ends must be within theirs."""
        for name, given in self.request.parameters.items():
            knobs = [each.parameters[name] for each in self._architectures.values() if name in each.parameters]
            field = f"parameters.{name}"
            for item in listed_items(given) if knobs else ():
                values = values_of(field, item, allowed_values(knobs[0])[:1])
                if not any(_takes(knob, values) for knob in knobs):
                    allowed = "; or ".join(dict.fromkeys(knob.describe_range() for knob in knobs))
                    raise BadRequestError(field, f"{quote(str(item))} is out of range: it takes {allowed}")

    @property
    def highest_mhz(self) -> float | None:
        """No design is given a higher clock. None where the device has no router."""
        family, grade = family_of(self.device), self.request.speed_grade or self.device.default_speed_grade
        return family.highest_clock(self.device, grade, ())[0] if family.router else None

    @property
    def combinations(self) -> int:
        return sum(math.prod(map(len, axes.values())) for axes in self.axes.values())

    def listed(self) -> list[Trial] | None:
        """Every design, unless there are more than the request's candidates."""
        if self.combinations > _MAX_LISTED:
            return None
        every = (trial for name in self.axes for trial in self._every(name))
        found = list(itertools.islice(every, self.request.candidates + 1))
        return found if len(found) <= self.request.candidates else None

    def _every(self, architecture: str) -> Iterator[Trial]:
        axes = self.axes[architecture]
        designs = (dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values()))
        return filter(None, (self.trial(architecture, parameters) for parameters in designs))

    def trial(self, architecture: str, parameters: Mapping[str, int]) -> Trial | None:
        """Under its first strategy. None if it breaks a constraint."""
        values = self.mathematics | dict(parameters)
        if not all(evaluate(each.holds, values) for each in self._architectures[architecture].constraints):
            return None
        return Trial(architecture=architecture, parameters=dict(parameters), strategy=self.strategies(architecture)[0])

    def defaults(self) -> Iterator[Trial | None]:
        """Each architecture as its author set it, or as near as the request allows."""
        for name, axes in self.axes.items():
            usual = default_parameters(self._manifest, self._architectures[name], self.set)
            if all(axes.values()):
                yield self.trial(name, {k: usual[k] if usual[k] in values else values[0] for k, values in axes.items()})

    def sample(self, architecture: str, centre: Trial | None, dice: random.Random) -> Iterator[Trial]:
        """All its designs, if they are few. Else the centre's neighbours, and others at random, mostly near it."""
        axes = self.axes[architecture]
        if math.prod(map(len, axes.values())) <= _SAMPLE:
            return self._every(architecture)

        def draw(name: str, around: Trial | None) -> int:
            values = axes[name]
            start = values.index(around.parameters[name]) if around else dice.choice((0, dice.randrange(len(values))))
            reach = int((2 * len(values)) ** dice.random()) - 1
            return values[min(max(start + dice.choice((reach, -reach)), 0), len(values) - 1)]

        centres = itertools.islice(itertools.cycle((centre, centre, None)), _MAX_LISTED)
        drawn = (self.trial(architecture, {name: draw(name, around) for name in axes}) for around in centres)
        nearest = self.neighbours(centre) if centre else ()
        return itertools.islice(filter(None, itertools.chain(nearest, drawn)), _SAMPLE)

    def neighbours(self, trial: Trial) -> Iterator[Trial | None]:
        """With one parameter at its next value."""
        for (name, values), step in itertools.product(self.axes[trial.architecture].items(), (1, -1)):
            if 0 <= (index := values.index(trial.parameters[name]) + step) < len(values):
                yield self.trial(trial.architecture, trial.parameters | {name: values[index]})

    def strategies(self, architecture: str) -> list[str]:
        """The architecture's own comes first."""
        own = self._architectures[architecture].strategies.get(self.set, DEFAULT_STRATEGY)
        if self._strategies:
            return sorted(self._strategies, key=lambda name: name != own)
        usual = (name for name, each in STRATEGIES.items() if each.hard_registers and not each.pins_blocks)
        others = [name for name in usual if name != own]
        return [own, *others] if family_of(self.device).router else [own]
