import pytest

from matchai.search.parser import Parser
from matchai.search.places import Gazetteer


@pytest.fixture(scope="session")
def parser():
    return Parser(Gazetteer.shipped())
