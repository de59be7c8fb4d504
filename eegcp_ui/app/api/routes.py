"""The table of endpoints, each below /api/desks/{token}."""

from eegcp_ui.app.api import downloads, evidence, marks, reading, sets
from eegcp_ui.app.api.wire import route

ROUTES = [
    route("/about", reading.about),
    route("/annotations", reading.annotations),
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
    route("/truth", sets.truth),
    route("/finding", marks.finding),
    route("/marks", marks.marks),
    route("/marks", marks.add_mark, "POST"),
    route("/verdict", marks.add_verdict, "POST"),
    route("/withdraw", marks.withdraw, "POST"),
    route("/patient", marks.set_patient, "POST"),
    route("/personal", marks.personalise, "POST"),
    route("/suggestion", marks.suggestion),
    route("/export", downloads.export),
    route("/report", downloads.report),
]
