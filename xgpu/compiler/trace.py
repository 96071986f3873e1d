"""What each pass of a pipeline did to a module."""

from dataclasses import dataclass, field

from xgpu.support.display import repr_html
from xgpu.support.errors import Error, did_you_mean


@dataclass(frozen=True)
class Step:
    """One run of a pass, with the module's text on either side."""

    stage: str
    name: str
    seconds: float
    before: str = field(repr=False)
    after: str = field(repr=False)

    _repr_html_ = repr_html


@dataclass(frozen=True, repr=False)
class Trace:
    steps: tuple[Step, ...]

    _repr_html_ = repr_html

    def __getitem__(self, key: int | str) -> Step:
        """The step at a position, or the first run of the pass of that name."""
        if isinstance(key, int):
            return self.steps[key]
        names = [step.name for step in self.steps]
        if key not in names:
            raise Error(f"the trace has no pass '{key}'", hint=did_you_mean(key, names))
        return self.steps[names.index(key)]

    def __repr__(self) -> str:
        return "\n".join(
            f"{step.seconds * 1000:8.1f} ms  {step.name}"
            + (" (no change)" if step.before == step.after else "")
            for step in self.steps
        )
