"""The real landmark models, for the tests that need them."""

import os

import pytest
from platformdirs import user_cache_path

from vision.errors import CamitError
from vision.landmarks.tracker import HandTracker
from vision.landmarks.weights import weights_folder


@pytest.fixture(scope="session")
def fetched_weights():
    """The folder of the real weights, which are kept between runs, and why they are not there, if so."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CAMIT_DATA_DIR", str(user_cache_path("camit-tests", appauthor=False)))
        try:
            HandTracker()
        except CamitError as error:
            return weights_folder(), str(error)
        return weights_folder(), None


@pytest.fixture(scope="session")
def weights(fetched_weights):
    folder, problem = fetched_weights
    if problem:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(problem)
    return folder


@pytest.fixture
def landmark_models(weights, monkeypatch):
    monkeypatch.setenv("CAMIT_MODELS_DIR", str(weights))
