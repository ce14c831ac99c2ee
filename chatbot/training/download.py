"""Downloads the corpora from their pinned commits, and checks each file. A second run gets only what is missing."""

import hashlib
import tarfile
from pathlib import Path
from urllib.parse import quote

import httpx
from tqdm import tqdm

from chatbot.errors import ChatbotError
from chatbot.training.corpora import rows, subtitles

SOURCES = Path(__file__).with_name("sources.tsv")


def _fetch(client: httpx.Client, source: dict[str, str], target: Path) -> None:
    try:
        content = client.get(quote(source["address"])).raise_for_status().content
    except httpx.HTTPError as error:
        problem = (
            f"status {error.response.status_code}" if isinstance(error, httpx.HTTPStatusError) else type(error).__name__
        )
        raise ChatbotError(f"Could not download {source['path']} ({problem}); run this again to go on.") from error
    if hashlib.sha256(content).hexdigest() != source["sha256"]:
        raise ChatbotError(f"The download of {source['path']} does not match its checksum, so it was not saved.")
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(content)


def _pack_subtitles(folder: Path) -> None:
    """They are a folder of files upstream, and one archive in a data folder."""
    episodes = sorted(folder.rglob("*.srt"))
    if episodes:
        with tarfile.open(folder / subtitles.ARCHIVE, "w:gz") as archive:
            for episode in episodes:
                archive.add(episode, episode.relative_to(folder))


def download(folder: Path, mirror: str, sources: Path = SOURCES) -> None:
    listed = rows(sources, delimiter="\t")
    with httpx.Client(base_url=mirror, follow_redirects=True, timeout=60) as client:
        for source in tqdm(listed, "corpora", unit="file"):
            target = folder / source["path"]
            if not target.exists() or hashlib.sha256(target.read_bytes()).hexdigest() != source["sha256"]:
                _fetch(client, source, target)
    _pack_subtitles(folder / subtitles.FOLDER)
    print(f"All {len(listed)} files are in {folder}, and match their checksums.")
