"""What an author starts from: a commented dungeon, and a JSON Schema for editors."""

from pathlib import Path
from typing import Any

from gm_assist.games.dungeon.rules.scenario import Scenario
from gm_assist.scenarios.files import CSV_KEYS

STARTER = Path(__file__).with_name("starter.toml")
SCHEMA_NAME = "dungeon.schema.json"  # as the starter's first line has it


def dungeon_schema() -> dict[str, Any]:
    """Of the file, which unlike the model may leave its rosters to CSV files."""
    schema = Scenario.model_json_schema()
    for key, section in CSV_KEYS.items():
        schema["properties"][key] = {
            "type": "string",
            "description": f"A CSV file whose rows join `{section}`.",
        }
    schema["required"].remove("party")
    schema["anyOf"] = [{"required": ["party"]}, {"required": ["party_csv"]}]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
