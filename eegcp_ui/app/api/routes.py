"""The table of endpoints, each below /api/desks/{token}."""

from eegcp_ui.app.api import downloads, evidence, reading, sets
from eegcp_ui.app.api.wire import route

ROUTES = [
    route("/about", reading.about),
    route("/view", reading.keep_view, "POST"),
    route("/page", reading.page),
    route("/trends", reading.trends),
    route("/time", reading.time),
    route("/model", sets.model),
    route("/sets", sets.news),
    route("/running", sets.set_running, "POST"),
    route("/faults", sets.faults),
    route("/next", sets.next_stop),
    route("/evidence", evidence.evidence),
    route("/waves", evidence.waves),
    route("/export", downloads.export),
]
