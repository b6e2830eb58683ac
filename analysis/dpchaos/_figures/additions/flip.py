"""The line on a map where the energy just allows a flip."""

from ..._results import config_of
from ..page import Keys
from ..scales import Panel
from ..theory import draw_boundary
from .base import Additions


class Flip(Additions):
    def on_map(self, panel: Panel) -> Keys:
        return draw_boundary(panel, config_of(panel.result).flip_margins, "energy boundary")
