"""Loads the user's config.json, overlaid by the project's."""

from __future__ import annotations

import json
import os

from backcheck.claude import folders
from backcheck.settings import Settings


def load(project: str = "") -> Settings:
    """The settings in force. With no config file, this costs two `stat` calls."""
    settings = Settings()
    for path in (folders.own_path("config.json"), project and folders.project_config(project)):
        if path and os.path.exists(path):
            with open(path, "rb") as file:
                fields = json.load(file)
            settings.checks.update(fields.get("checks", {}))
            settings.hedge_strict = fields.get("hedge_strict", settings.hedge_strict)
    return settings
