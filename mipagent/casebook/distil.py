"""From a finished run to a case."""

import json
from pathlib import Path

from mipagent.casebook.case import FORMAT, MOST_LESSONS, Case, features, lesson
from mipagent.story import Chapter, run_events, tell
from mipverify import InputError, read_model

# These prepare the search, so finding no solution is no failure of theirs.
CHORES = ("compile_kernels", "find_structure")


def distil(run: Path, name: str | None) -> Case:
    events = run_events(run)
    try:
        manifest, result = (json.loads((run / f"{part}.json").read_bytes()) for part in ("manifest", "result"))
    except (OSError, ValueError):
        raise InputError(f"{run}: not a finished run: it needs a manifest.json and a result.json") from None
    model_path = run / manifest["model"]["file"]
    chores = {event["arm"] for event in events if event.get("operator") in CHORES}
    chapters = [chapter for chapter in tell(events) if chapter.arm not in chores]
    worked = [chapter for chapter in chapters if chapter.improvements]
    failed = [each for each in chapters if not each.improvements and "bound_raised" not in each.outcomes]
    failed.sort(key=lambda chapter: chapter.planner == "built-in")
    first = next((event for event in events if event["event"] == "incumbent"), None)

    def code(chapter: Chapter) -> str | None:
        return chapter.file and (run / chapter.file).read_text("utf-8").rpartition("\n\nHYPOTHESIS =")[0]

    return Case(
        format=FORMAT,
        name=name or model_path.name.partition(".")[0],
        model=manifest["model"]["sha256"],
        features=features(read_model(model_path)),
        result={
            **{key: result[key] for key in ("status", "gap", "seconds")},
            "threads": manifest["limits"]["threads"],
            "first_solution": first and {"arm": first["arm"], "seconds": first["time"]},
        },
        worked=[lesson(chapter, code(chapter)) for chapter in worked[:MOST_LESSONS]],
        failed=[lesson(chapter) for chapter in failed[:MOST_LESSONS]],
    )
