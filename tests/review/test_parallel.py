import numpy as np
import torch

import eegcp_ui as eegcp
from tests.eeg import write_seizures


def test_chunks_side_by_side_give_what_one_thread_gives(tmp_path):
    recording = eegcp.open_recording(write_seizures(tmp_path / "a.edf", 1000, [(880, 920)]))
    usual, probs = torch.get_num_threads(), []
    try:
        for threads in (1, 2):
            torch.set_num_threads(threads)
            probs.append(eegcp.analyze(recording).probs)
            assert torch.get_num_threads() == threads
    finally:
        torch.set_num_threads(usual)
    np.testing.assert_allclose(*probs, atol=1e-5, equal_nan=False)
