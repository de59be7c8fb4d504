"""The lesson, step by step. In its words, *stars* mark emphasis."""

from collections.abc import Callable
from dataclasses import dataclass

from eegcp_ui.app.lesson import patient_scenes, theorem_scenes, window_scenes
from eegcp_ui.app.lesson.figures import Scene, heading, note
from eegcp_ui.app.lesson.settings import ALPHA, BANK, FAR_SHIFT, HIDDEN, SHIFT, K, Settings, Slider


@dataclass(frozen=True)
class Step:
    title: str
    words: str
    prompt: str  # what to try
    scene: Callable[[Settings], Scene]
    sliders: tuple[Slider, ...]
    start: Settings


def _summary(_: Settings) -> Scene:
    gives = [
        heading("What a set gives"),
        note("Every label that is still plausible, so *doubt is in plain sight*."),
        note("With Naive, a miss rate of at most α *on average*, for windows like the bank’s."),
        note("With NCP, a threshold that *follows the difficulty* of similar windows."),
    ]
    lacks = [
        heading("What it does not give"),
        note("The chance that *this window*, or this patient, has the label."),
        note("Coverage *far from the bank*, or under a change that the embedding misses."),
        note("Proof that NCP wins. *This simulation was built to suit it*; real EEG was not."),
    ]
    return Scene([gives, lacks], "So measure coverage on *patients whom the model has never seen*.")


STEPS = {
    "readers": Step(
        "Experts disagree, so one label is not enough",
        "Each dot is a window of EEG with one reader’s label. The model’s *embedding* puts similar "
        "windows close. Where readers differ, a *prediction set* can name every plausible label.",
        "Drag the ring left and right. The readers notice the noise; does the model?",
        window_scenes.disagreement,
        (),
        Settings(noise=1.9, activity=2.1),
    ),
    "scores": Step(
        "From scores to a threshold to a set",
        "A label’s *score* is 1 minus its probability. Score the true labels of a *bank* of unseen "
        "windows; find the *threshold* that 1 − α of them meet. *Naive* keeps labels within it.",
        "Lower α to 0.01, then raise it to 0.50 and drag the ring between two labels.",
        window_scenes.scores_to_set,
        (ALPHA,),
        Settings(noise=0, activity=1.4),
    ),
    "promise": Step(
        "α promises an average, and no more",
        "*Coverage* is how often the set holds the true label. For new windows like the bank’s it "
        "is 1 − α on average. Nothing is promised for one window, or for one kind of window.",
        "Move α. The average follows it, but where do the misses fall?",
        patient_scenes.promise,
        (ALPHA,),
        Settings(),
    ),
    "shift": Step(
        "A new patient breaks the promise",
        "A restless patient gives noisier windows than the bank (grey). Readers judge each window "
        "as before; only the mix has changed. This is *covariate shift*.",
        "Shift the patient to the right, then to the left.",
        patient_scenes.broken,
        (SHIFT, ALPHA),
        Settings(shift=1.5),
    ),
    "neighbours": Step(
        "Ask the neighbours instead",
        "*Neighbourhood conformal prediction* (NCP) takes the threshold from the k nearest windows "
        "alone, at a level corrected on the bank. Where the model often erred, the set grows.",
        "Drag the ring from noisy to clean. Then try k = 5 and k = 1000.",
        window_scenes.neighbours,
        (K, ALPHA),
        Settings(noise=1.9, activity=2.1),
    ),
    "repair": Step(
        "Neighbours repair most of the damage",
        "Each window now has a threshold that suits its own difficulty, so the mix matters less. "
        "The price is larger sets where the EEG is hard.",
        "Raise k: as the neighbourhood grows, NCP drifts back towards Naive.",
        patient_scenes.repaired,
        (SHIFT, K, ALPHA),
        Settings(shift=1.5),
    ),
    "failure": Step(
        "NCP fails too",
        "*Far from the bank*, the nearest windows are not alike. Worse is a *hidden change*, such "
        "as a drug that masks seizures: the true labels move, but the embedding does not.",
        "Set the shift to 0 and add a hidden change. Does the check notice?",
        patient_scenes.failing,
        (FAR_SHIFT, HIDDEN, K),
        Settings(shift=4),
    ),
    "theorem": Step(
        "Theorem 2.1 in full: coverage error = Cov(w, s) + mean of s",
        "The *slack s* is coverage at one spot, less 1 − α. The *ratio w* is the patient’s density "
        "there over the bank’s. Coverage is lost where w is high and s is negative.",
        "Set the shift to 0: what is left? Then grow the bank.",
        theorem_scenes.identity,
        (SHIFT, BANK, ALPHA),
        Settings(shift=1, bank_size=200),
    ),
    "bound": Step(
        "The case for NCP is an assumption and a bound",
        "The paper *assumes* that slack has a smaller variance under NCP; it gives no proof. "
        "Even if so, the Cauchy–Schwarz inequality gives *only a bound* on Cov(w, s).",
        "Lower k to 5. Does the assumption survive?",
        theorem_scenes.bound,
        (SHIFT, K, ALPHA),
        Settings(shift=1),
    ),
    "summary": Step(
        "What to take away",
        "Conformal prediction turns any model’s probabilities into sets. Its promise is real, and "
        "narrower than it sounds.",
        "Open Compare methods for coverage measured on real patients.",
        _summary,
        (),
        Settings(),
    ),
}
