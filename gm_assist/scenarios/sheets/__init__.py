"""Satasupe characters and tables from other tools, as a scenario's models."""

from gm_assist.scenarios.sheets.importing import Imported, as_toml, import_bytes, import_text, summary

__all__ = ["Imported", "as_toml", "import_bytes", "import_text", "summary"]
