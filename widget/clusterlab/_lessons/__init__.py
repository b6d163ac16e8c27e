"""The walkthrough's lessons. Scenes are plain data, and tests/lessons checks what each caption claims."""

from clusterlab._lessons import (
    communities,
    density,
    dimensions,
    kmeans,
    maps,
    mixtures,
    preparing,
    theory,
    trees,
    trust,
    weaknesses,
)
from clusterlab._lessons.scene import Lesson, Scene, in_scene, read_lesson

_WRITTEN = {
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
    # New lessons and scenes go last, since programs may name a scene by its position.
    "preparing": preparing.PREPARING,
    "mixtures": mixtures.MIXTURES,
    "density": density.DENSITY,
    "maps": maps.MAPS,
    "communities": communities.COMMUNITIES,
    "trust": trust.TRUST,
}
LESSONS = {name: lesson.made_plain() for name, lesson in _WRITTEN.items()}

__all__ = ["LESSONS", "Lesson", "Scene", "in_scene", "read_lesson"]
