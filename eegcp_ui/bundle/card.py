"""What a bundle says of itself: its task, its people and its measured figures."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from eegcp_ui.corpora.splits import Split
from eegcp_ui.model.architectures import Architecture
from eegcp_ui.model.spec import InputSpec

FORMAT_VERSION = 1
MAX_CLASSES = 64
ALPHAS = tuple(percent / 100 for percent in range(1, 51))

Score = Literal["lac", "aps"]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Coverage(_Frozen):
    """The share of one class's windows whose set held it: mean and range over patients."""

    method: str
    alpha: float
    class_name: str
    mean: float
    low: float
    high: float


class Figures(_Frozen):
    how: str  # a sentence on who was measured, and how
    coverage: tuple[Coverage, ...] = ()
    auc: dict[str, float] = {}  # within each corpus that has several classes
    accuracy: float | None = None
    set_size: dict[str, float] = {}  # per method at α = 0.1; an empty set counts as all classes


class Conformal(_Frozen):
    """The defaults for this bundle's sets."""

    score: Score = "lac"
    by_class: bool = True
    options: dict[str, dict[str, int | float | str]] = {}  # per method


class Card(_Frozen):
    format_version: int = FORMAT_VERSION
    name: str
    title: str
    summary: str
    not_for: str
    classes: tuple[str, ...] = Field(min_length=2, max_length=MAX_CLASSES)
    background: str | None = None  # the class that needs no reading
    simulated: bool = False
    architecture: Architecture
    input: InputSpec
    conformal: Conformal
    splits: Split
    figures: Figures
    credits: tuple[str, ...] = ()
    checksums: dict[str, str] = {}  # SHA-256 of the weights and the bank

    @property
    def loud(self) -> dict[int, str]:
        """The classes other than the background, by column."""
        return {column: name for column, name in enumerate(self.classes) if name != self.background}

    @model_validator(mode="after")
    def _background_is_a_class(self) -> Self:
        if self.background not in (None, *self.classes):
            raise ValueError("the background is none of the classes")
        return self


class ScoutCard(_Frozen):
    """Not part of the bundle's card, since marks and fetched windows are kept under its hash."""

    classes: tuple[str, ...]
    input: InputSpec
    people: tuple[str, ...]  # whom it trained on
    checksum: str = ""  # SHA-256 of its weights

    @property
    def summary(self) -> str:
        return (
            "Episodes start where a second network, the scout, finds a seizure likely, and their "
            f"confidence is its own. It learnt from {len(self.people)} people and from simulated "
            "rhythms, and has no part in sets."
        )
