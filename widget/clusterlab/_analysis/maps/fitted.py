"""A map of one space, whose layout is computed when it is first read."""

from dataclasses import dataclass

from clusterlab._analysis.core.neighbors import Frame
from clusterlab._analysis.core.space import FittedSpace
from clusterlab._analysis.core.stages import expect, identify, not_ready, stage
from clusterlab._analysis.maps.base import Layout, Map
from clusterlab._analysis.maps.neighbors import lay_out_frame


@dataclass(frozen=True)
class FittedMap:
    space: FittedSpace
    name: str
    chosen: Map

    @property
    def id(self) -> str:
        """The browser calls it the plane."""
        return identify(self.space, self.chosen)

    @property
    def is_linear(self) -> bool:
        return self.chosen.is_linear(self.space)

    @property
    def layout(self) -> Layout:
        return (_settle if self.chosen.is_slow else _lay_out)(self.space, self.chosen)

    def keep_frame(self, frame: Frame) -> tuple[str, Layout]:
        """Lay out a frame, under an id by which ``layout_named`` finds it, even after a Stop."""
        # A method may make the neighbour map for its own use, and those frames are not shown.
        expect(self.chosen.is_slow and frame.space_id == self.space.id)
        frame_id = identify(self.id, frame.number)
        return frame_id, self.space.cache.fetch(Frame, (self.id, frame_id), lambda: lay_out_frame(frame))

    def layout_named(self, plane: str) -> Layout:
        """The finished layout or the frame that has this id."""
        return self.layout if plane == self.id else self.space.cache.fetch(Frame, (self.id, plane), not_ready)


@stage("Placing the points")
def _lay_out(space: FittedSpace, chosen: Map) -> Layout:
    return chosen.fit(space)


@stage("Making the map")
def _settle(space: FittedSpace, chosen: Map) -> Layout:
    """A stage of its own, so that the cache keeps both this layout and the one that stands in for it."""
    return chosen.fit(space)
