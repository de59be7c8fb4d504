"""How a name is made from the stored channels.

Electrodes and references are the nodes of a graph, and each recorded derivation is an edge. A pair
can be given exactly when a path joins its electrodes, for then every reference on the way cancels.
"""

from collections import defaultdict, deque
from collections.abc import Sequence

from eegcp_ui.errors import RecordingError
from eegcp_ui.recording.channels import Channel
from eegcp_ui.recording.electrodes import COMMON_REFERENCE, OFF_SCALP, electrode, split_label

Weights = dict[int, float]  # by index into the channels

AVERAGE = "Avg"

_MIN_SHARING_A_REFERENCE = 5  # a bipolar montage uses no electrode so often
_MIN_FOR_AVERAGE = 8


class Derivations:
    def __init__(self, channels: Sequence[Channel]) -> None:
        self._channels = channels
        self._by_label = {channel.label: index for index, channel in enumerate(channels)}
        self._edges: dict[str, list[tuple[str, int, float]]] = defaultdict(list)
        for index, channel in enumerate(channels):
            if channel.ends and not channel.fault:
                first, second = channel.ends
                self._edges[first].append((second, index, 1.0))
                self._edges[second].append((first, index, -1.0))
        self.scalp = tuple(
            node for node in self._edges if electrode(node) and node not in OFF_SCALP
        )
        self._known: dict[str, Weights] = {}

    def weights(self, name: str) -> Weights:
        """Raises RecordingError, naming the cause, if the file cannot give `name`."""
        if name not in self._known:
            self._known[name] = self._derive(name)
        return self._known[name]

    def _derive(self, name: str) -> Weights:
        if name in self._by_label:
            return {self._by_label[name]: 1.0}
        ends = split_label(name)
        if ends is None:
            alike = [i for label, i in self._by_label.items() if label.lower() == name.lower()]
            if len(alike) != 1:
                raise RecordingError(f"The recording has no channel named {name!r}.")
            return {alike[0]: 1.0}
        first, second = ends
        if second == AVERAGE.upper() and (averaged := self._against_average(first)):
            return averaged
        found = self._paths(first).get(second)
        if found is None and second == COMMON_REFERENCE:
            found = self._as_recorded(first)
        if not found:
            raise RecordingError(f"The recording cannot give {name}: {self._cause(ends)}.")
        return found

    def _paths(self, start: str) -> dict[str, Weights]:
        """`start` minus each node that it is joined to, from the fewest channels."""
        paths: dict[str, Weights] = {start: {}}
        queue = deque([start])
        while queue:
            node = queue.popleft()
            for other, index, sign in self._edges.get(node, ()):
                if other not in paths:
                    paths[other] = paths[node] | {index: sign}
                    queue.append(other)
        return paths

    def _as_recorded(self, name: str) -> Weights | None:
        """An electrode against its own reference, unless that is just the next in a chain."""
        for other, index, sign in self._edges.get(name, ()):
            shared = len(self._edges[other]) >= _MIN_SHARING_A_REFERENCE
            if sign > 0 and (other not in self.scalp or shared):
                return {index: sign}
        return None

    def _against_average(self, name: str) -> Weights | None:
        paths = self._paths(name)
        if len(self.scalp) < _MIN_FOR_AVERAGE or not paths.keys() >= set(self.scalp):
            return None
        total: Weights = defaultdict(float)
        for other in self.scalp:
            for index, sign in paths[other].items():
                total[index] += sign / len(self.scalp)
        return dict(total)

    def _cause(self, ends: tuple[str, str]) -> str:
        for end in ends:
            if electrode(end) and end not in self._edges:
                faults = [c.fault for c in self._channels if c.fault and c.ends and end in c.ends]
                return faults[0] if faults else f"it has no electrode {end}"
        if ends[1] == COMMON_REFERENCE:
            return f"{ends[0]} is recorded only in bipolar pairs"
        return f"{ends[0]} and {ends[1]} are recorded against references that do not cancel"
