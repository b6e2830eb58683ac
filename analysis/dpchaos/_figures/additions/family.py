"""Bifurcations over a sweep, coloured by their kind."""

from .base import Additions


class Family(Additions):
    def color_for(self, name: str) -> str | None:
        is_number = name.startswith("bifurcation_") and name != "bifurcation_kind"
        return "bifurcation_kind" if is_number else None
