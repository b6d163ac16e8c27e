"""A number that was measured or counted. Any column of numbers that no other kind takes is one."""

from clusterlab._tables.kinds.base import Candidate, Kind, Verdict


class Measurement(Kind):
    name, is_offered = "measurement", True

    @classmethod
    def recognise(cls, column: Candidate) -> Verdict:
        return MEASUREMENT


MEASUREMENT = Verdict(Measurement.name, True, "")
