"""Makes one hit of a page and the redirects to its sections, which an archive's index lists as pages of their own."""

from collections.abc import Sequence

from openzim_fast.archives.archive import Archive
from openzim_fast.context import Context
from openzim_fast.retrieve.fusion import Candidate
from openzim_fast.retrieve.loading import load

# Only reading a hit shows that it is a redirect, so those deeper in a list stay as they are. By judgement.
MOST_READ = 200
_READ_AT_ONCE = 50


def without_repeats(candidates: Sequence[Candidate], wanted: int, context: Context) -> list[Candidate]:
    """Each page keeps its best place. It reads until `wanted` pages are distinct."""
    distinct: dict[tuple[Archive, str], Candidate] = {}
    done = 0
    while len(distinct) < wanted and done < min(len(candidates), MOST_READ):
        batch = candidates[done : min(done + min(wanted - len(distinct), _READ_AT_ONCE), MOST_READ)]
        for candidate, _, page in load(batch, context):
            candidate.path = page.path if page else candidate.path
            distinct.setdefault((candidate.archive, candidate.path), candidate)
        done += len(batch)
    return [*distinct.values(), *(each for each in candidates[done:] if (each.archive, each.path) not in distinct)]
