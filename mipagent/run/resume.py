"""Goes on with a run, in its folder and from its own copy of the model."""

import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from mipagent.capacity import usable_cores, usable_memory
from mipagent.files import DRAFTS, REPORT, sha256
from mipagent.ledger import LEDGER, Event, drop_torn_line
from mipagent.manifest import Manifest, read_manifest
from mipagent.options import Options
from mipagent.planner.loading import SHIPPED
from mipagent.result import Result
from mipagent.run.folder import KEPT, LIMITS, stamp, write_result, writing
from mipagent.run.job import Display, prepare
from mipagent.run.past import Past
from mipagent.run.search import search
from mipagent.story import reading, run_events
from mipagent.workers.launcher import Launcher
from mipagent.workers.pool import MakePool, Pool
from mipverify import InputError

EARLY_STOPS = ("gap", "target", "stall")
# Seconds. A long ledger takes a few to read, and a short budget should not make that an error.
LEAST_READING_TIME = 10.0


def resume(
    folder: Path,
    given: Mapping[str, Any],
    launcher: Launcher,
    began: float,
    display: Display,
    make_pool: MakePool = Pool,
) -> Result:
    """`given` holds fields of `Options`, the budget among them. The rest stay as in the run's last leg."""
    if not (folder / LEDGER).is_file():
        raise InputError(f"{folder}: nothing to resume: it has no {LEDGER}")
    with writing(folder, given["report"]) as file:
        with reading(folder):
            past, manifest = Past(folder, run_events(folder)), read_manifest(folder)
            path = _model(folder, manifest, past.frozen)
            options = replace(_inherited(folder, manifest, past, given), **given)
        read_by = began + max(options.budget, LEAST_READING_TIME)
        # The run's clock goes on from its last event.
        options, began = replace(options, budget=past.result.seconds + options.budget), began - past.result.seconds
        if manifest is None and past.frozen["settings"]["planner"] != "built-in":
            display.say("the run stopped as it began, so it has kept no --operator file; name them again")
        job = prepare(path, options, read_by, display, has_proposals=past.has_proposals)
        past.verify(job.model, display)
        if past.is_settled and (past.result.certified in ("optimal", "infeasible") or not options.certify):
            display.say(f"nothing is left to search: the run has ended as {past.result.status}")
            write_result(folder, past.result)
            return past.result
        _tidy(folder)
        return search(job, folder, file, launcher, began, display, make_pool, past=past)


def _model(folder: Path, manifest: Manifest | None, frozen: Event) -> Path:
    """The run's copy or, if it was killed before it had one, the original."""
    if manifest is not None:
        if sha256(manifest.model) != manifest.sha256:
            raise InputError(f"{manifest.model}: not the model that this run solved: its hash has changed")
        return manifest.model
    source = frozen.get("sources", {}).get("model")
    if source and (copy := folder / "model" / Path(source["path"]).name).exists():
        return copy
    if original := _unchanged(source):
        return original
    raise InputError(f"{folder}: the run stopped before it had copied its model, and that file is gone or has changed")


def _unchanged(source: dict[str, Any] | None) -> Path | None:
    path = Path(source["path"]) if source else None
    return path if path and path.is_file() and stamp(path) == source else None


def _inherited(folder: Path, manifest: Manifest | None, past: Past, given: Mapping[str, Any]) -> Options:
    """The last leg's options, as far as they make sense here and now. An LLM or a cluster is never among them."""
    settings = past.settings or (manifest.fields if manifest else {})
    limits = {name: settings["limits"][name] for name in LIMITS}
    limits |= {"threads": min(limits["threads"], usable_cores()), "memory": min(limits["memory"], usable_memory())}
    if past.result.stop_reason in EARLY_STOPS:
        limits |= dict.fromkeys(EARLY_STOPS)
    files: dict[str, Any] = {
        name: folder / kept if (folder / kept).exists() else _unchanged(past.frozen.get("sources", {}).get(name))
        for name, kept in KEPT.items()
    }
    if (folder / "best.sol").exists():
        files["start"] = None
    store = SHIPPED if settings["skill"]["source"] == "shipped" else Path(settings["skill"]["source"])
    if "skills" not in given and not store.exists():
        raise InputError(f"{store}: the run's skill store is gone; name one with --skills")
    return Options(**limits, **files, seed=settings["seed"], certify=settings.get("certify", False), skills=store)


def _tidy(folder: Path) -> None:
    """Clear away what a kill left half done, and what the new leg will put out of date."""
    for log in (folder / LEDGER, *folder.glob("llm/*.jsonl")):
        drop_torn_line(log)
    drafts = (draft for place in (".", "model", "inputs") for draft in (folder / place).glob(DRAFTS))
    for path in (*drafts, folder / "result.json", folder / REPORT):
        path.unlink(missing_ok=True)
    shutil.rmtree(folder / "scratch", ignore_errors=True)
