"""A network together with its title and origin."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from pa_engine.analysis.examples import example, recipes
from pa_engine.io.catalogue import entries, load
from pa_engine.io.limits import Limits
from pa_engine.network import Network
from pa_engine.runtime.workers import Progress

EXAMPLE = "example:"


@dataclass(frozen=True, eq=False)
class Dataset:
    """A network as the dashboard, the command line and the report present it.

    Attributes:
        kind: `example` and `catalogue` networks are public. A `file` or a `simulation` is the user's own.
        name: What loads it again: `example:talk`, a catalogue name, or a file's name.
        published: The estimates that a paper published for it.
    """

    kind: Literal["example", "catalogue", "file", "simulation"]
    name: str
    title: str
    description: str
    network: Network
    published: dict[str, Any] | None = None

    @property
    def public(self) -> bool:
        """Whether anyone can load it by its name."""
        return self.kind in ("example", "catalogue")

    @property
    def simulated(self) -> bool:
        """Whether it was simulated by a model."""
        return self.kind in ("example", "simulation")

    def unnamed(self) -> Dataset:
        """The same without its file's name, for when names are hidden. A title that the user gave stays."""
        if self.kind != "file":
            return self
        return replace(self, name="FILE", title="Your file" if self.title == self.name else self.title)

    @classmethod
    def of_file(cls, network: Network) -> Dataset:
        """A network that `read` returned."""
        name = network.reading.name if network.reading is not None else "Your network"
        return cls("file", name, name, "", network)

    @classmethod
    def named(cls, name: str, progress: Progress | None = None, limits: Limits | None = None) -> Dataset:
        """An example or a catalogue network.

        Raises:
            InputError: If there is none of that name, or its download fails.
        """
        if name.startswith(EXAMPLE):
            network = example(name.removeprefix(EXAMPLE))
            recipe = recipes()[name.removeprefix(EXAMPLE)]
            return cls("example", name, recipe["title"], recipe["description"], network)
        network, entry = load(name, progress=progress, limits=limits), entries()[name]
        description = f"{entry.description} Data: {entry.credit}. Licence: {entry.licence}."
        return cls("catalogue", name, entry.title, description, network, entry.published)


def public_titles() -> dict[str, str]:
    """The title of every public network by its name, the default example first."""
    examples = {f"{EXAMPLE}{name}": f"Example: {recipe['title']}" for name, recipe in recipes().items()}
    return examples | {name: entry.title for name, entry in entries().items()}
