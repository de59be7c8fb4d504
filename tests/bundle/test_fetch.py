"""Every fetch here names a loopback server of the test's own."""

import re
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import StringIO
from urllib.parse import unquote

import numpy as np
import pytest
from rich.filesize import decimal

from eegcp_ui.bundle import Bank, load_bundle, shipped_bundles
from eegcp_ui.bundle.bundle import save_bundle
from eegcp_ui.bundle.fetching.fetch import MISMATCH, plan_fetch, run_fetch
from eegcp_ui.bundle.fetching.kept import fetched_folder
from eegcp_ui.bundle.fetching.origins import ORIGINS
from eegcp_ui.bundle.fetching.stock import take_stock
from eegcp_ui.cli.main import main
from eegcp_ui.corpora.corpus import join_windows, windows_of
from eegcp_ui.model.inputs import read_window
from eegcp_ui.recording import open_recording
from tests.browser import free_port
from tests.edf_files import SCALP, noise, set_fields, write_edf

CHB = "chbmit/1.0.0/chb02/chb02_16+.edf"
SIENA = "siena-scalp-eeg/1.0.0/PN10/PN10-4.5.6.edf"
STARTS_S = [0, 40, 45, 100, 195]  # at both ends of a record, and two that share data records
CHB_ROWS, SIENA_ROWS = [0, 1, 2, 3, 4], [5, 6, 7, 8, 9]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, name = self.server, unquote(self.path[1:])
        if not (server.folder / name).is_file():
            return self.send_error(404)
        content = (server.folder / name).read_bytes()
        start, last = map(int, re.findall(r"\d+", self.headers["Range"]))
        body, start = (content[start : last + 1], start) if server.ranged else (content, 0)
        server.asked.append((name, len(body)))
        self.send_response(206 if server.ranged else 200)
        if server.ranged:
            self.send_header("Content-Range", f"bytes {start}-{start + len(body) - 1}/*")
        if server.says_length:
            self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body[: max(0, int(server.breaks_at * len(content)) - start)])

    def log_message(self, *_):
        pass


def quiet(stage, share):
    assert 0 <= share <= 1


def fetch(bundle, server):
    return run_fetch(plan_fetch(bundle, server.url, quiet), quiet)


def here(bundle):
    waveforms = bundle.waveforms(range(len(bundle.bank)))
    return [row for row, waveform in enumerate(waveforms) if waveform is not None]


def bundle_of(folder, model, windows, waveforms):
    model = load_bundle(model)
    probs, embeddings = model.network.predict(np.array(waveforms))
    bank = Bank(**vars(windows), probs=probs, embeddings=embeddings, weights=np.ones(len(probs)))
    return save_bundle(folder, model.card, model.network, bank, None)


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """Simulated originals with their corpora's quirks, and a bundle built on altered copies."""
    folder, spec = tmp_path_factory.mktemp("world"), load_bundle("seizure").card.input
    for path in (CHB, SIENA):
        (folder / "site" / path).parent.mkdir(parents=True)
    pairs = noise(spec.pairs, 200, seed=1)
    pairs[spec.pairs[0]] *= 25  # past the copy's ±800 µV
    dummy = ("-", np.zeros(200 * 256))
    stored = [dummy, *pairs.items(), dummy, (spec.pairs[6], pairs[spec.pairs[6]])]
    write_edf(folder / "site" / CHB, stored, annotations=None)
    chb = write_edf(folder / "chb.edf", pairs, limit=800)

    electrodes = noise(SCALP, 200, 512, seed=2)
    hum = np.sin(2 * np.pi * 50 * np.arange(200 * 512) / 512)
    humming = {f"EEG {e}": v + 3 * i * hum for i, (e, v) in enumerate(electrodes.items())}
    write_edf(folder / "site" / SIENA, humming, sfreq=512, record_s=2)
    without_o = {name: values for name, values in electrodes.items() if name[0] != "O"}
    siena = write_edf(folder / "siena.edf", without_o, sfreq=512)

    windows = [
        windows_of("chbmit", "chb02", "a", STARTS_S, [0, 1, 0, 1, 0], "chb02_16+.edf"),
        windows_of("siena", "PN10", "b", STARTS_S, [0, 1, 0, 1, 0], "PN10-4.5.6.edf"),
        windows_of("chbmit", "chb02", "c", [60], [0], "chb02_19.edf", np.nan),
        windows_of("mumtaz", "HS04", "d", [70], [0], "H S4 EC.edf"),
    ]
    copies = [chb] * 5 + [siena] * 5 + [chb] * 2
    windows = join_windows(windows)
    waveforms = [
        read_window(open_recording(copy), spec, start_s)
        for copy, start_s in zip(copies, windows.starts_s, strict=True)
    ]
    return folder / "site", bundle_of(folder / "bundle", "seizure", windows, waveforms), waveforms


@pytest.fixture
def bundle(world):
    return world[1]


@pytest.fixture(autouse=True)
def _nothing_here(tmp_path, monkeypatch):
    monkeypatch.setenv("EEGCP_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.delenv("EEGCP_CORPORA", raising=False)


@pytest.fixture(params=[True, False], ids=["206", "200"])
def server(request, world, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # the client hangs up once it has enough
        server.folder = shutil.copytree(world[0], tmp_path / "site")
        server.ranged, server.says_length, server.breaks_at = request.param, True, 1
        server.url, server.asked = f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("says_length", [True, False])
def test_windows_are_those_of_the_copies_and_nothing_else_is_kept(world, server, says_length):
    _, bundle, expected = world
    server.says_length = says_length
    failures = fetch(bundle, server)
    assert list(failures.values()) == [[10], [11]]
    assert re.search("place.*unknown.*mumtaz", str(list(failures)))
    assert here(bundle) == CHB_ROWS + SIENA_ROWS
    # The first and last rows of Siena hold the notch's settling at the record's ends.
    for row, tolerance_uv in [*((r, 0.2) for r in CHB_ROWS), *((r, 1) for r in SIENA_ROWS[1:-1])]:
        np.testing.assert_allclose(bundle.waveforms([row])[0], expected[row], atol=tolerance_uv)
    kept = [path.stat().st_size for path in fetched_folder().rglob("*") if path.is_file()]
    assert sum(kept) < 1.05 * 10 * expected[0].nbytes
    assert (take_stock(bundle).here, take_stock(bundle).wanted) == (10, {})


def test_the_size_that_is_said_is_the_size_that_comes(bundle, server):
    plan = plan_fetch(bundle, server.url, quiet)
    whole = sum((server.folder / path).stat().st_size for path in (CHB, SIENA))
    server.asked.clear()
    run_fetch(plan, quiet)
    assert plan.size_bytes == pytest.approx(sum(size for _, size in server.asked), rel=0.03)
    if server.ranged:
        assert plan.size_bytes < whole / 3
    else:
        assert [name for name, _ in server.asked] == [CHB, SIENA]


def test_a_broken_download_goes_on_where_it_stopped(bundle, server):
    server.breaks_at = 0.4
    assert fetch(bundle, server)["the download broke off"] == [3, 4, 8, 9]
    assert here(bundle) == [0, 1, 2, 5, 6, 7]
    server.breaks_at = 1
    assert plan_fetch(bundle, server.url, quiet).windows == 4
    fetch(bundle, server)
    assert here(bundle) == CHB_ROWS + SIENA_ROWS
    server.asked.clear()
    fetch(bundle, server)
    assert not server.asked


def test_an_interrupt_keeps_what_has_come(bundle, server):
    def interrupt(stage, share):
        if share > 0.6:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_fetch(plan_fetch(bundle, server.url, quiet), interrupt)
    assert 5 <= len(here(bundle)) < 10


def a_second_late(path):
    content, count = path.read_bytes(), 21
    path.write_bytes(content[: 256 * (count + 1) + 512 * count] + content[256 * (count + 1) :])
    set_fields(path, n_records=201)


def another_record(path):
    write_edf(path, noise(load_bundle("seizure").card.input.pairs, 200, seed=9))


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda path: path.unlink(), "404"),
        (lambda path: path.write_text("<html>Please log in</html>"), "no EDF"),
        (lambda path: set_fields(path, signals=range(21), label="Pulse"), "cannot be read"),
        (a_second_late, MISMATCH),
        (another_record, MISMATCH),
    ],
)
def test_a_record_that_is_absent_or_wrong_says_so_and_fails_nothing(bundle, server, spoil, reason):
    spoil(server.folder / CHB)
    assert [rows for why, rows in fetch(bundle, server).items() if reason in why] == [CHB_ROWS]
    assert here(bundle) == SIENA_ROWS


def test_a_rebuilt_bundle_shows_no_window_of_the_old_one(bundle, server, tmp_path):
    fetch(bundle, server)
    bank = bundle.bank.take(np.arange(len(bundle.bank))[::-1])
    assert not here(save_bundle(tmp_path / "new", bundle.card, bundle.network, bank, None))


def test_a_damaged_window_is_fetched_again(bundle, server):
    fetch(bundle, server)
    next(fetched_folder().rglob("3.npy")).write_bytes(b"")
    assert take_stock(bundle).wanted == {CHB.replace("+", "%2B"): [3]}


def test_an_ordinary_night_gives_the_aliased_epoch(server, tmp_path):
    pairs = noise(["EEG Fpz-Cz", "EEG Pz-Oz"], 600, 100)
    path = server.folder / "sleep-edfx/1.0.0/sleep-telemetry/ST7012J0-PSG.edf"
    path.parent.mkdir(parents=True)
    write_edf(path, pairs, sfreq=100, record_s=10)
    copy = write_edf(tmp_path / "copy.edf", {k: v[3000::5] for k, v in pairs.items()}, sfreq=20)
    starts_s, spec = [0, 30, 300], load_bundle("sleep").card.input
    windows = windows_of("sleepedf-20hz", "ST701", "a", starts_s, [0, 1, 2], "ST7012J0", 30)
    expected = [read_window(open_recording(copy), spec, start_s) for start_s in starts_s]
    bundle = bundle_of(tmp_path / "bundle", "sleep", windows, expected)
    assert not fetch(bundle, server)
    np.testing.assert_allclose(bundle.waveforms(range(3)), expected, atol=0.2)


def test_a_bundle_with_its_own_waveforms_asks_for_nothing(world, server, tmp_path):
    _, old, waveforms = world
    own = save_bundle(tmp_path / "own", old.card, old.network, old.bank, np.array(waveforms))
    assert not fetch(own, server)
    assert not server.asked


def run(*arguments):
    with pytest.raises(SystemExit) as exit:
        main(["fetch", *map(str, arguments)])
    return exit.value.code


def test_the_command_says_the_size_and_asks_first(bundle, server, capsys, monkeypatch):
    size = decimal(plan_fetch(bundle, server.url, quiet).size_bytes)
    monkeypatch.setattr("sys.stdin", StringIO("n\n"))
    assert run(bundle.folder, "--base-url", server.url) == 1
    assert f"{size} to download for 10 windows" in capsys.readouterr().out
    assert not here(bundle)
    (server.folder / SIENA).unlink()
    assert run(bundle.folder, "--base-url", server.url, "--yes") == 0
    said = capsys.readouterr().out
    assert "5 of 12 waveforms are here" in said
    assert "5 not fetched, as the server answered with error 404 (PN10-4.5.6.edf)" in said


@pytest.mark.parametrize(
    ("address", "cause"),
    [("http://127.0.0.1:{}", "cannot be reached"), ("", "no web"), ("127.0.0.1:{}", "no web")],
)
def test_no_server_gets_one_sentence(bundle, capsys, address, cause):
    assert run(bundle.folder, "--base-url", address.format(free_port())) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("corpus", "record", "path"),
    [
        ("chbmit", "chb21_19.edf", "chbmit/1.0.0/chb21/chb21_19.edf"),
        ("chbmit", "chb17a_03.edf", "chbmit/1.0.0/chb17/chb17a_03.edf"),
        ("eegmat", "Subject00_1.edf", "eegmat/1.0.0/Subject00_1.edf"),
        ("eegmmidb", "S001R03.edf", "eegmmidb/1.0.0/S001/S001R03.edf"),
        ("sleepedf-20hz", "SC4051E0", "sleep-edfx/1.0.0/sleep-cassette/SC4051E0-PSG.edf"),
        ("siena", "../Maria Rossi.edf", None),
    ],
)
def test_a_record_has_physionets_path(corpus, record, path):
    assert ORIGINS[corpus].path(record) == path


@pytest.mark.parametrize("name", shipped_bundles())
def test_every_shipped_record_from_physionet_has_a_path(name):
    reasons = take_stock(load_bundle(name)).lacking
    assert not [why for why in reasons if "mumtaz" not in why and "unknown" not in why]


def test_real_records_match_the_shipped_bank(real_eeg, server):
    """The copies of eegmmidb are whole records, so they can stand in for the originals."""
    bundle = load_bundle("seizure")
    rows = np.flatnonzero(bundle.bank.corpora == "eegmmidb")
    patient = bundle.bank.patients[rows[0]]
    shutil.copytree(real_eeg / "eegmmidb" / patient, server.folder / "eegmmidb/1.0.0" / patient)
    fetch(bundle, server)
    assert here(bundle) == np.flatnonzero(bundle.bank.patients == patient).tolist()
