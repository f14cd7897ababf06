"""The peers' programs for the jobs on text, in Polars and scikit-learn.

usage: text_peers.py homes DUMP.jsonl AREAS.csv OUT.csv | posts POSTS.tsv
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.svm import LinearSVC

MIN_GEOTAGS = 5
MAX_MENTIONERS = 15
KERNEL_SCALE_KM = 80
# Few enough for dense algebra, which is several times as fast as a sparse ridge with so many targets.
MAX_NGRAMS = 4000
ROUND_COUNT = 8
TEXT_WEIGHT = 0.3


def create_ngram_vectorizer(max_features: int | None = None) -> Any:
    return TfidfVectorizer(analyzer="char", ngram_range=(1, 3), min_df=2, max_features=max_features, dtype=np.float32)


def build_mention_graph(posts: pl.DataFrame, users: pl.DataFrame) -> Any:
    """Two users are linked if one mentions the other, or if both mention an external account with at most MAX_MENTIONERS mentioners."""
    handles = pl.col("text").str.extract_all(r"@\w+").list.eval(pl.element().str.slice(1).str.to_lowercase())
    mentions = posts.select("user_id", handle=handles).explode("handle").drop_nulls().unique()
    mentions = mentions.join(users.select("user_id", "row"), on="user_id")
    targets = users.select("handle", other="row")
    outside = mentions.join(targets, on="handle", how="anti").with_columns(size=pl.len().over("handle"))
    outside = outside.filter(pl.col("size").is_between(2, MAX_MENTIONERS))
    shared = outside.join(outside.select("handle", other="row"), on="handle").filter(pl.col("row") < pl.col("other"))
    direct = mentions.join(targets, on="handle").select("row", "other", weight=pl.lit(1.0, pl.Float64))
    pairs = pl.concat([direct, shared.select("row", "other", weight=1 / (pl.col("size") - 1))])
    weights = sparse.csr_array((pairs["weight"], (pairs["row"], pairs["other"])), (len(users), len(users)), np.float32)
    return weights + weights.T


def compute_distance_kernel(areas: pl.DataFrame) -> Any:
    """Returns the matrix of distance-decay weights between all pairs of areas."""
    lat, lon = (np.radians(areas[name].to_numpy()) for name in ("lat", "lon"))
    points = np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], axis=1)
    km = 6371 * np.arccos(np.clip(points @ points.T, -1, 1))
    return (1 / (1 + (km / KERNEL_SCALE_KM) ** 2) ** 2).astype(np.float32)


def predict_homes(dump: Path, areas_file: Path, out: Path) -> dict[str, float]:
    """Predicts every user's home by propagating geotag labels over mentions, plus a ridge regression on text."""
    areas = pl.read_csv(areas_file, columns=["code", "lat", "lon"], schema_overrides={"code": pl.String}).drop_nulls()
    posts = pl.read_ndjson(dump, schema=dict.fromkeys(["user_id", "screen_name", "area", "text"], pl.String))
    geotags = pl.col("area").drop_nulls()
    users = posts.group_by("user_id").agg(
        handle=pl.col("screen_name").first().str.to_lowercase(),
        words=pl.col("text").str.replace_all(r"@\w+", "").str.normalize("NFKC").str.join(" "),
        code=pl.when(geotags.len() >= MIN_GEOTAGS).then(geotags.mode().first()),
    )
    users = users.with_row_index("row")
    labelled = users.join(areas.with_row_index("home"), on="code")
    rows, known = labelled["row"].to_numpy(), compute_distance_kernel(areas)[labelled["home"].to_numpy()]

    words = create_ngram_vectorizer(MAX_NGRAMS).fit_transform(users["words"]).toarray()
    text_scores = TEXT_WEIGHT * Ridge().fit(words[rows], known).predict(words)
    weights = build_mention_graph(posts, users)
    transition_matrix = sparse.diags_array(1 / np.maximum(weights.sum(axis=1), 1e-9)) @ weights
    scores = np.zeros_like(text_scores)
    for _ in range(ROUND_COUNT):
        scores[rows] = known
        scores = transition_matrix @ scores
        scores += text_scores
    scores[rows] = known
    users.select("user_id", area=areas["code"].gather(scores.argmax(axis=1))).write_csv(out)
    return {}


def classify_posts(path: Path) -> dict[str, float]:
    """A linear classifier, trained on the posts of half of the users."""
    posts = pl.read_csv(path, separator="\t", comment_prefix="#", infer_schema=False, quote_char=None)
    posts = posts.drop_nulls("area").with_columns(pl.col("text").fill_null("").str.normalize("NFKC"))
    is_training = pl.col("user").hash(1) % 2 == 0
    train, test, vectorizer = posts.filter(is_training), posts.filter(~is_training), create_ngram_vectorizer()
    classifier = LinearSVC(C=0.1).fit(vectorizer.fit_transform(train["text"]), train["area"])
    return {"accuracy": float(classifier.score(vectorizer.transform(test["text"]), test["area"]))}


if __name__ == "__main__":
    paths, start = [Path(argument) for argument in sys.argv[2:]], time.perf_counter()
    result = predict_homes(*paths) if sys.argv[1] == "homes" else classify_posts(*paths)
    print(json.dumps({"seconds": time.perf_counter() - start, "results": [result]}))
