"""The optional parts. With `make lowest`, these check the lower bounds of their packages."""

import importlib
import pkgutil
import tomllib
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

import tlm
from tlm.extras import MissingExtra, requiring


class ExtrasTests(SynchronousTestCase):
    def test_every_module_can_be_imported(self):
        names = [module.name for module in pkgutil.walk_packages(tlm.__path__, "tlm.")]
        self.assertIn("tlm.web.metrics", names)
        for name in names:
            if not name.endswith("__main__"):
                importlib.import_module(name)

    def test_all_that_the_product_needs_has_a_lower_bound(self):
        text = (Path(__file__).parents[1] / "pyproject.toml").read_text()
        project = tomllib.loads(text)["project"]
        needs, extras = project["dependencies"], project["optional-dependencies"]
        for extra in extras.keys() - {"all", "test", "fuzz", "lint"}:
            needs += extras[extra]
        self.assertEqual([need for need in needs if ">=" not in need], [])

    def test_a_package_that_is_too_old_is_named(self):
        with self.assertRaises(MissingExtra) as caught, requiring("metrics", "--metrics"):
            from json import NEWER  # noqa: F401
        self.assertIn("cannot import name 'NEWER' from 'json'", str(caught.exception))
