from importlib import import_module
from pathlib import Path


def test_every_rule_and_ruling_has_a_scripted_test():
    modules = [
        import_module(f"tests.games.satasupe.rules.{path.stem}")
        for path in Path(__file__).parent.glob("test_*.py")
    ]
    tests = [test for module in modules for name, test in vars(module).items() if name.startswith("test_")]
    covered = {rule for test in tests for rule in getattr(test, "covers", ())}
    assert covered == {*range(1, 175), *(f"B{n}" for n in range(1, 12)), *(f"G{n}" for n in range(1, 51))}
