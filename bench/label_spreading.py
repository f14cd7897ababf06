"""scikit-learn's LabelSpreading on place names that Idokoro has already found, without time links.

usage: label_spreading.py PREDICTIONS.jsonl N, which takes every Nth post and labels 0.5% of those.
"""

import json
import sys
import time
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.semi_supervised import LabelSpreading


def main(path: Path, step: int) -> None:
    posts = [json.loads(line) for line in path.read_text().splitlines()[::step]]
    regions = {region: index for index, region in enumerate({post["true_area"] for post in posts})}
    labels = [regions[post["true_area"]] if index % 200 == 0 else -1 for index, post in enumerate(posts)]
    start = time.perf_counter()
    vectors = TfidfVectorizer(analyzer=str.split).fit_transform(post["place_names"] for post in posts)
    LabelSpreading(kernel="knn", n_neighbors=10, alpha=0.5, n_jobs=-1).fit(vectors, labels)
    print(json.dumps({"seconds": time.perf_counter() - start}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
