"""The judge's features and weights belong together."""

import pytest

from chengci.errors import ChengciError
from chengci.judge import counted, network, usage, verdict


def test_each_feature_has_a_name_of_its_own_and_a_meaning():
    features = [*counted.CORPUS, *counted.STRING, *usage.COMPANY, *usage.USAGE]
    assert len({feature.name for feature in features}) == len(features)
    assert all(feature.meaning for feature in features)
    assert [len(each.layers[0]) - 1 for each in network.shipped(verdict.INPUTS)] == list(map(len, verdict.INPUTS))


def test_weights_for_other_features_are_refused():
    first, (a, b, *rest), third = verdict.INPUTS
    with pytest.raises(ChengciError, match=f"fitted on {a} where the code gives {b}"):
        network.shipped([first, [b, a, *rest], third])
    with pytest.raises(ChengciError, match="fitted on nothing where the code gives more"):
        network.shipped([first, [a, b, *rest, "more"], third])
