"""The two forms of ContraWR. Importing this loads no torch."""

from typing import TYPE_CHECKING, Literal

from eegcp_ui.model.spec import InputSpec

if TYPE_CHECKING:
    from eegcp_ui.model.network import Network

# "shared" has one encoder for all pairs; "plain" is the paper's.
Architecture = Literal["shared", "plain"]


def new_network(architecture: Architecture, spec: InputSpec, classes: int) -> "Network":
    from eegcp_ui.model.plain import PlainContraWR
    from eegcp_ui.model.shared import SharedContraWR

    return {"shared": SharedContraWR, "plain": PlainContraWR}[architecture](spec, classes)
