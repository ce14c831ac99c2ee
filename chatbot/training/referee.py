"""The emotion classifier that grades replies. It shares no weights with any model that writes or ranks them."""

from collections.abc import Sequence

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from chatbot.text import Language
from chatbot.training.corpora import emotions
from chatbot.training.run import Run


class Referee:
    def __init__(self, run: Run, language: Language) -> None:
        sitcom = emotions.meld if language == "en" else emotions.bmeld
        texts, labels = zip(*sitcom(run.data, "train"), *emotions.chat("train", language), strict=True)
        sizes = (2, 5) if language == "en" else (1, 3)
        features = TfidfVectorizer(analyzer="char", ngram_range=sizes, min_df=2, sublinear_tf=True)
        self._model = make_pipeline(features, LinearSVC(C=0.2, class_weight="balanced", random_state=0))
        self._model.fit(texts, labels)

    def __call__(self, texts: Sequence[str]) -> list[str]:
        return self._model.predict(texts).tolist()
