"""The walkthrough's lessons. Scenes are plain data, and tests/lessons checks what each caption claims."""

from clusterlab._lessons import dimensions, kmeans, theory, trees, weaknesses
from clusterlab._lessons.scene import Lesson, Scene, read_lesson

LESSONS: dict[str, Lesson] = {
    "kmeans": kmeans.STEPS,
    "choosing-k": kmeans.CHOOSING_K,
    "silhouettes": kmeans.SILHOUETTES,
    "failures": weaknesses.FAILURES,
    "seeding": weaknesses.SEEDING,
    "survey": weaknesses.SURVEY,
    "trees": trees.TREES,
    "pca": dimensions.PCA,
    "documents": dimensions.DOCUMENTS,
    "consistency": theory.CONSISTENCY,
}

__all__ = ["LESSONS", "Lesson", "Scene", "read_lesson"]
