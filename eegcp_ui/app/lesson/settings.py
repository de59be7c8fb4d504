"""The lesson's controls, and the values that they may take."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from pydantic import BaseModel, Field

from eegcp_ui.app.lesson import world

Neighbours = Literal[5, 10, 20, 50, 100, 300, 1000]
BankSize = Literal[100, 200, 500, 1000, 2000]
NOISE_RANGE = (-3.0, 6.0)  # the part of the map that is drawn


class Settings(BaseModel, frozen=True, extra="forbid"):
    alpha: Annotated[float, Field(ge=0.01, le=0.5)] = 0.1
    shift: Annotated[float, Field(ge=-1, le=4)] = 0.0
    hidden: Annotated[float, Field(ge=0, le=2)] = 0.0
    k: Neighbours = 50
    bank_size: BankSize = 2000
    noise: Annotated[float, Field(ge=NOISE_RANGE[0], le=NOISE_RANGE[1])] = 0.0
    activity: Annotated[float, Field(ge=-world.MAX_ACTIVITY, le=world.MAX_ACTIVITY)] = 0.0

    def rule(self, method: str) -> world.Rule:
        return world.Rule(method, self.bank_size, self.k if method == "ncp" else None)


@dataclass(frozen=True)
class Slider:
    name: str  # a field of Settings
    label: str
    values: tuple[float, ...]
    decimals: int


def _tenths(first: int, last: int) -> tuple[float, ...]:
    return tuple(tenth / 10 for tenth in range(10 * first, 10 * last + 1))


ALPHA = Slider("alpha", "α", tuple(percent / 100 for percent in range(1, 51)), 2)
SHIFT = Slider("shift", "Shift", _tenths(-1, 2), 1)
FAR_SHIFT = Slider("shift", "Shift", _tenths(-1, 4), 1)
HIDDEN = Slider("hidden", "Hidden change", _tenths(0, 2), 1)
K = Slider("k", "Neighbours k", get_args(Neighbours), 0)
BANK = Slider("bank_size", "Bank size", get_args(BankSize), 0)
