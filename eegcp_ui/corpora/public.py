"""What is known of the public corpora, by the name of their folder."""

from eegcp_ui.corpora.corpus import Task

_CHBMIT = "CHB-MIT Scalp EEG Database: Guttag 2010, doi:10.13026/C2K01R, ODC-By 1.0"
CREDITS = {
    "chbmit": _CHBMIT,
    "chbmit-onset": _CHBMIT,
    "siena": "Siena Scalp EEG Database: Detti 2020, doi:10.13026/5d4a-j060, CC BY 4.0",
    "mumtaz": "Mumtaz 2016, doi:10.6084/m9.figshare.4244171.v2, CC BY 4.0",
    "eegmat": "EEG in mental arithmetic: Zyma et al. 2019, doi:10.13026/C2JQ1P, ODC-By 1.0",
    "eegmmidb": "EEG Motor Movement/Imagery: Schalk et al. 2004, PhysioNet, ODC-By 1.0",
    "sleepedf-20hz": "Sleep-EDF: Kemp et al. 2000, PhysioNet, ODC-By 1.0",
}

TASKS = {"sleepedf-20hz": Task(("W", "N1", "N2", "N3", "REM"), pairs=("Fpz-Cz", "Pz-Oz"))}

# Every fifth sample was kept with no filter first, so spindles lie at 6–8 Hz. A model trained on
# that must reduce every other recording in the same way.
DECIMATIONS_HZ = {"sleepedf-20hz": (100, 20)}
