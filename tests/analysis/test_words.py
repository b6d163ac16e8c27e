"""The terms by which a topic can be named."""

import pytest

from clusterlab._analysis.describe.words import terms_in


@pytest.mark.parametrize("text", ["card not working", "card doesn't seem to be working"])
def test_a_negated_word_never_stands_alone(text):
    assert terms_in(text) & {"not working", "working"} == {"not working"}
