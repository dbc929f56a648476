import re

import yaml

from afterspot import PROJECT_DIR

MARTS = {path.stem for path in (PROJECT_DIR / "models/marts").rglob("*.sql")}


def depends_on(name):
    exposures = yaml.safe_load((PROJECT_DIR / "models/_exposures.yml").read_text())["exposures"]
    [references] = [exposure["depends_on"] for exposure in exposures if exposure["name"] == name]
    return {reference.split("'")[1] for reference in references}


def test_the_database_depends_on_every_mart():
    assert depends_on("bi_database") == MARTS


def test_the_reports_depend_on_the_marts_that_they_query():
    sources = (PROJECT_DIR / "src/afterspot/report").rglob("*.py")
    queried = {
        name
        for path in sources
        for name in re.findall(r"(?:from|join) ((?:fct|dim)_\w+)", path.read_text())
    }

    assert depends_on("report_page") == depends_on("report_workbook") == queried
