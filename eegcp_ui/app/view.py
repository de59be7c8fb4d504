"""What a reader has chosen to see. It is kept on the server, to outlast a reload."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from eegcp_ui.bundle.card import ALPHAS, Score
from eegcp_ui.review.analysis import DEFAULT_ALPHA, DEFAULT_METHODS, DEFAULT_MODEL

# The values that each control offers.
CHOICES: dict[str, tuple[float | None, ...]] = {
    "alpha": ALPHAS,
    "page_s": (2, 5, 10, 15, 20, 30, 60),
    "pages_per_s": (0.5, 1, 2, 3, 5, 10),
    "uv_per_mm": (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100),
    "low_hz": (None, 0.1, 0.3, 0.5, 1, 1.6, 3, 5),
    "high_hz": (15, 30, 35, 50, 70, 100, None),
    "notch_hz": (None, 50, 60),
}


def _one_of(name: str) -> AfterValidator:
    def check(value: Any) -> Any:
        if value not in CHOICES[name]:
            raise ValueError(f"is not one of {CHOICES[name]}")
        return value

    return AfterValidator(check)


Alpha = Annotated[float, _one_of("alpha")]
Seconds = Annotated[float, Field(allow_inf_nan=False, ge=-1e9, le=1e9)]


class Comparison(BaseModel):
    """Which sets are shown. None leaves a choice to the bundle."""

    model_config = ConfigDict(frozen=True)

    model: str = DEFAULT_MODEL
    methods: tuple[str, str] = DEFAULT_METHODS
    score: Score | None = None
    by_class: bool | None = None
    personal: bool = False  # the patient's marks join the bank


class Page(BaseModel):
    """What decides a page's samples."""

    montage: str = "longitudinal"
    start_s: Seconds = 0
    page_s: Annotated[float, _one_of("page_s")] = 10
    low_hz: Annotated[float | None, _one_of("low_hz")] = 0.5
    high_hz: Annotated[float | None, _one_of("high_hz")] = 70
    notch_hz: Annotated[float | None, _one_of("notch_hz")] = None


class View(Page):
    selected_s: Seconds = 4.5
    zoom: tuple[Seconds, Seconds] | None = None  # of the overview; None is the whole recording
    uv_per_mm: Annotated[float, _one_of("uv_per_mm")] = 7
    pages_per_s: Annotated[float, _one_of("pages_per_s")] = 1
    hidden: tuple[str, ...] = ()
    alpha: Alpha = DEFAULT_ALPHA
    comparison: Comparison = Comparison()

    def for_another_recording(self) -> "View":
        """The same settings, at the start."""
        return View(**self.model_dump(exclude={"start_s", "selected_s", "zoom", "hidden"}))
