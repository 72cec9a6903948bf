"""The one writer of a store. Every file is replaced in one step, and in an order that a kill cannot spoil."""

import contextlib
import fcntl
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

from mipagent.planner.loading import (
    FORMAT,
    SHIPPED,
    Files,
    content_hash,
    named_store,
    personal_store,
    read_files,
    read_seal,
    seal_path,
)
from mipagent.skillstore import history as past
from mipagent.skillstore.content import Seal, seal_of, write_seal, write_version, write_yaml
from mipagent.skillstore.records import Campaign, Candidate, History, Version
from mipverify import InputError


@contextlib.contextmanager
def open_store(store: Path | None) -> Iterator["SkillStore"]:
    """Lock `store`, else MIPAGENT_SKILLS, else the user's own. One that is not there is begun from the shipped one."""
    folder = named_store(store) or personal_store()
    if folder.resolve() == SHIPPED.resolve():
        raise InputError(f"{folder}: the shipped skills are never changed; name a folder of your own")
    _refuse_foreign(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / past.LOCK).open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{folder}: another mipagent command is writing to this store") from None
        yield SkillStore(past.read_history(folder) if (folder / "store.yaml").exists() else _begun(folder))


def _refuse_foreign(folder: Path) -> None:
    """The seals come first, so a folder that has them is a store whose beginning was cut short."""
    ours = (folder / "store.yaml").exists() or seal_path(folder, "").parent.exists()
    if not ours and folder.exists() and (not folder.is_dir() or any(folder.glob("[!.]*"))):
        raise InputError(f"{folder}: is no skill store; name one, or a new or empty folder")


def _begun(folder: Path) -> History:
    shipped = past.read_history(SHIPPED)
    versions = tuple(replace(version, origin="shipped", candidate=None) for version in shipped.versions)
    begun = History(folder=folder, accepted=shipped.accepted, began_from=shipped.current.hash, versions=versions)
    return past.with_accepted(begun, shipped.accepted, "shipped")


class SkillStore:
    def __init__(self, history: History) -> None:
        self.folder, self.history = history.folder, history
        self._save(history)

    def use(self, name: str) -> Version:
        version = self.history.version(name)
        self.require_usable(version)
        self._save(past.with_accepted(self.history, name, "person"))
        return version

    def use_shipped(self) -> Version:
        """Accept the shipped version of today, adding it if the store does not have it."""
        files, history = past.shipped_files(), self.history
        name = next((version.name for version in history.versions if version.hash == content_hash(files)), None)
        if name is None:
            name = past.free_name(history)
            self._save(past.with_version(history, name, files, None, "shipped"))
        return self.use(name)

    def require_usable(self, version: Version) -> None:
        try:
            seal_of(version.files)
        except ValueError as error:
            raise InputError(f"{self.folder}: version {version.name} is not usable: {error}") from None

    def keep_draft(self, seal: Seal) -> None:
        write_seal(self.folder, seal)

    def draft(self, candidate: Candidate) -> Files:
        """The files of a candidate that is being tested."""
        assert candidate.hash is not None
        return read_seal(self.folder, candidate.hash).get("files", {})

    def record(self, candidate: Candidate) -> Candidate:
        """Add or replace a candidate's record. An accepted one becomes the accepted version."""
        # A campaign runs for hours, and a person may have edited the store meanwhile.
        if accepted := candidate.acceptance.verdict == "accepted":
            self._save(past.read_history(self.folder))
            named = replace(candidate.acceptance, version=past.free_name(self.history))
            candidate = replace(candidate, acceptance=named)
        write_yaml(self.folder / past.CANDIDATES / f"{candidate.candidate}.yaml", asdict(candidate))
        others = [each for each in self.history.candidates if each.candidate != candidate.candidate]
        self.history = replace(self.history, candidates=(*others, candidate))
        if accepted:
            self._save(past.with_acceptance(self.history, candidate))
        elif candidate.acceptance.verdict != "testing":
            self._drop_draft(candidate.hash)
        return candidate

    def record_campaign(self, number: int, campaign: Campaign) -> None:
        """Campaigns are numbered from 1. Only the last one is ever written again."""
        write_yaml(self.folder / past.CAMPAIGNS / f"{number}.yaml", asdict(campaign))
        self.history = replace(self.history, campaigns=(*self.history.campaigns[: number - 1], campaign))

    def _drop_draft(self, digest: str | None) -> None:
        if digest and digest not in {version.hash for version in self.history.versions}:
            seal_path(self.folder, digest).unlink(missing_ok=True)

    def _save(self, history: History) -> None:
        """An edited folder gets its recorded content back only once the edit is safe in a version of its own."""
        whole = [version for version in history.versions if version.files]
        for version in whole:
            self._seal(version)
            if not (self.folder / version.name).exists():
                write_version(self.folder / version.name, version.files)
        index = {
            "format": FORMAT,
            "accepted": history.accepted,
            "began_from": history.began_from,
            "versions": [{key: v for key, v in vars(each).items() if key != "files"} for each in history.versions],
            "selections": [asdict(selection) for selection in history.selections],
        }
        write_yaml(self.folder / "store.yaml", index)
        hashes = {version.hash for version in history.versions}
        for version in whole:
            found = read_files(self.folder / version.name)
            if found != version.files and (not found or content_hash(found) in hashes):
                write_version(self.folder / version.name, version.files)
        self.history = history

    def _seal(self, version: Version) -> None:
        if not seal_path(self.folder, version.hash).exists():
            try:
                write_seal(self.folder, seal_of(version.files))
            except ValueError:
                write_seal(self.folder, Seal(version.files, None))
