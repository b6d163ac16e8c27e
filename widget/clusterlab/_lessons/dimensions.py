"""Principal components, and clustering in many dimensions."""

from clusterlab import datasets
from clusterlab._lessons import clouds
from clusterlab._lessons.scene import Lesson, Scene

PCA = Lesson(
    "Principal components",
    [
        Scene(
            "The line that keeps the most",
            "These rows have two columns, but vary mostly along one line. Move their mean to the origin and "
            "find that line. Projecting onto it keeps over 90% of the variance with one number a row.",
            "Centre the cloud, turn the line by hand, then snap to PC1 and project.",
            clouds.tilted,
            {"n_clusters": 1, "tool": "pca"},
        ),
        Scene(
            "Ten columns in one picture",
            "Each further component is the best line at right angles to those before. Here two hold most of "
            "the variance of ten columns, and show the three groups. The clustering still uses all ten.",
            "Put PC3 and PC4 on the axes. Where have the groups gone?",
            clouds.ten_columns,
            {"n_clusters": 3},
            ["scatter", "components"],
        ),
    ],
)

DOCUMENTS = Lesson(
    "Documents",
    [
        Scene(
            "Thousands of dimensions",
            "Each row is a document, and each column a term's tf-idf weight. The picture keeps under 5% of "
            "the variance, and silhouettes are near 0, as all documents are far apart. Yet k-means finds the "
            "three topics.",
            "Click a cell of the table to select its documents.",
            datasets.topics,
            {"n_clusters": 3},
            ["scatter", "silhouette", "compare"],
        ),
        Scene(
            "Reading the centres",
            "A centre is an average document. The terms that weigh more in it than in the rest tell what its "
            "cluster is about.",
            "Name each cluster from its terms.",
            datasets.topics,
            {"n_clusters": 3},
            ["scatter", "clusters"],
        ),
    ],
)
