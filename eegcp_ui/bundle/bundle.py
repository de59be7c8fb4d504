"""A bundle in its folder: opening it, checking it and writing it."""

import hashlib
import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationError
from safetensors import SafetensorError
from safetensors.numpy import save, save_file

from eegcp_ui.bundle.bank import Bank, bank_bytes, read_bank
from eegcp_ui.bundle.card import FORMAT_VERSION, Card, Score, ScoutCard
from eegcp_ui.bundle.lookups import WAVEFORMS_FILE, find_waveform
from eegcp_ui.conformal import Predictor
from eegcp_ui.errors import BundleError
from eegcp_ui.folders import ASSETS, replacing
from eegcp_ui.model.architectures import new_network
from eegcp_ui.recording.resample import Floats

if TYPE_CHECKING:
    from eegcp_ui.model.network import Network
    from eegcp_ui.model.scout import Scout

SHIPPED = ASSETS / "bundles"
CARD_FILE = "card.json"
WEIGHTS_FILE = "weights.safetensors"
BANK_FILE = "bank.safetensors"
SCOUT_CARD_FILE = "scout.json"
SCOUT_FILE = "scout.safetensors"
MAX_MB = {CARD_FILE: 16, WEIGHTS_FILE: 128, BANK_FILE: 256, SCOUT_CARD_FILE: 16, SCOUT_FILE: 16}

C = TypeVar("C", Card, ScoutCard)
N = TypeVar("N", bound="Network")


@dataclass(frozen=True)
class StoredScout:
    card: ScoutCard
    weights: bytes

    @classmethod
    def of(cls, scout: "Scout", classes: tuple[str, ...], people: tuple[str, ...]) -> Self:
        weights = _weights_of(scout)
        card = ScoutCard(classes=classes, input=scout.spec, people=people, checksum=_hash(weights))
        return cls(card, weights)


@dataclass(frozen=True, eq=False)
class Bundle:
    folder: Path
    key: str  # a hash of the card, which holds those of the weights and the bank
    card: Card
    bank: Bank
    _weights: bytes
    stored_scout: StoredScout | None

    @property
    def results_key(self) -> str:
        """For what depends on the scout too."""
        return self.key + (self.stored_scout.card.checksum if self.stored_scout else "")

    @cached_property
    def network(self) -> "Network":
        network = new_network(self.card.architecture, self.card.input, len(self.card.classes))
        network = self._filled(network, self._weights, "weights")
        if network.head.in_features != self.bank.embeddings.shape[1]:
            raise _damaged(self.folder, "its weights do not fit its bank")
        return network

    @cached_property
    def scout(self) -> "Scout | None":
        from eegcp_ui.model.scout import Scout

        if self.stored_scout is None:
            return None
        scout = Scout(self.card.input, len(self.card.classes))
        return self._filled(scout, self.stored_scout.weights, "scout's weights")

    def predictor(
        self,
        method: str,
        *,
        score: Score | None = None,
        by_class: bool | None = None,
        without_patients: Collection[str] = (),
    ) -> tuple[Predictor, NDArray[np.int64]]:
        """A calibrated method, and the bank's row for each of its indices. None is the card's."""
        rows = np.flatnonzero(~np.isin(self.bank.patients, list(without_patients)))
        if not len(rows):
            raise BundleError("The bank holds no other patient than this recording's own.")
        asked = {"score": score, "by_class": by_class}
        chosen = {name: value for name, value in asked.items() if value is not None}
        conformal = self.card.conformal.model_copy(update=chosen)
        try:
            return self.bank.take(rows).predictor(method, conformal), rows
        except ValueError as error:  # no such method, or an option of the card that it refuses
            raise BundleError(str(error)) from error

    def waveforms(self, rows: Iterable[int]) -> list[Floats | None]:
        """Each bank window as the model got it, or None where it cannot be had."""
        return [find_waveform(self, int(row)) for row in rows]

    def _filled(self, network: N, weights: bytes, what: str) -> N:
        from safetensors.torch import load

        try:
            network.load_state_dict(load(weights))
        except (RuntimeError, SafetensorError) as error:
            raise _damaged(self.folder, f"its {what} do not fit its card") from error
        return network.eval()


def shipped_bundles() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob(f"*/{CARD_FILE}"))


def load_bundle(name_or_path: str | Path) -> Bundle:
    """A shipped bundle's name means that bundle, even where a folder has the same."""
    folder = Path(name_or_path).expanduser()
    if name_or_path in shipped_bundles():
        folder = SHIPPED / name_or_path
    if not (folder / CARD_FILE).is_file():
        raise BundleError(
            f'There is no model "{name_or_path}": give a folder with a {CARD_FILE}, '
            f"or one of {', '.join(shipped_bundles())}."
        )
    text = _read(folder, CARD_FILE)
    card = _read_card(Card, folder, CARD_FILE, text)
    weights, _ = (_checked(folder, it, card.checksums.get(it)) for it in (WEIGHTS_FILE, BANK_FILE))
    try:
        bank = read_bank(folder / BANK_FILE)
    except ValueError as error:
        raise _damaged(folder, f"in {BANK_FILE}, {str(error).rstrip('.')}") from error
    if bank.probs.shape[1] != len(card.classes):
        raise _damaged(folder, "its card and its bank have different numbers of classes")
    return Bundle(folder.resolve(), _hash(text), card, bank, weights, _read_scout(folder, card))


def check_free(folder: Path) -> None:
    """Refuse to write over anything: marks and results may rest on the bundle that is there."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise BundleError(f"{folder} is not an empty folder: name a new one, or remove it first.")


def save_bundle(
    folder: Path,
    card: Card,
    network: "Network",
    bank: Bank,
    waveforms: Floats | None,
    scout: StoredScout | None = None,
) -> Bundle:
    check_free(folder)
    contents = {WEIGHTS_FILE: _weights_of(network), BANK_FILE: bank_bytes(bank)}
    card = card.model_copy(update={"checksums": {n: _hash(c) for n, c in contents.items()}})
    contents[CARD_FILE] = _text_of(card)
    if scout:
        contents |= {SCOUT_FILE: scout.weights, SCOUT_CARD_FILE: _text_of(scout.card)}
    with replacing(folder.resolve()) as draft:
        draft.mkdir()
        for name, content in contents.items():
            (draft / name).write_bytes(content)
        if waveforms is not None:
            save_file({"waveforms": waveforms}, draft / WAVEFORMS_FILE)
    return load_bundle(folder)


def _weights_of(network: "Network") -> bytes:
    return save({name: value.contiguous().numpy() for name, value in network.state_dict().items()})


def _text_of(card: Card | ScoutCard) -> bytes:
    return card.model_dump_json(indent=1).encode() + b"\n"


def _read_scout(folder: Path, card: Card) -> StoredScout | None:
    if not any((folder / name).exists() for name in (SCOUT_CARD_FILE, SCOUT_FILE)):
        return None
    own = _read_card(ScoutCard, folder, SCOUT_CARD_FILE, _read(folder, SCOUT_CARD_FILE))
    if (card.architecture, card.classes, card.input) != ("shared", own.classes, own.input):
        raise _damaged(folder, f"{SCOUT_CARD_FILE} is for another network")
    return StoredScout(own, _checked(folder, SCOUT_FILE, own.checksum))


def _checked(folder: Path, name: str, checksum: str | None) -> bytes:
    if _hash(content := _read(folder, name)) != checksum:
        raise _damaged(folder, f"{name} is not the file that its card was written for")
    return content


def _read(folder: Path, name: str) -> bytes:
    if not (folder / name).is_file():
        raise _damaged(folder, f"{name} is missing")
    if (folder / name).stat().st_size > MAX_MB[name] * 2**20:
        raise BundleError(f"{name} in {folder} is larger than the limit, {MAX_MB[name]} MB.")
    return (folder / name).read_bytes()


def _read_card(kind: type[C], folder: Path, name: str, text: bytes) -> C:
    try:
        values = json.loads(text)
        if isinstance(values, dict) and values.get("format_version", 0) > FORMAT_VERSION:
            raise BundleError(f"The bundle in {folder} needs a later release of eegcp.")
        return kind.model_validate(values)
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"])) or "something"
        raise _damaged(folder, f"{place} in {name} is missing or wrong") from error
    except (ValueError, TypeError, RecursionError) as error:
        raise _damaged(folder, f"{name} cannot be read") from error


def _damaged(folder: Path, cause: str) -> BundleError:
    return BundleError(f"The bundle in {folder} is damaged: {cause}.")


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
