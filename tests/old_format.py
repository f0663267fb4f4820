"""Writes what libzim's writer no longer can: format version 5, with namespaces in the paths and xz clusters."""

import hashlib
import lzma
import struct
from itertools import accumulate

from openzim_fast.archives.writer import NewRedirect

MAGIC = 0x044D495A
HEADER = struct.Struct("<IHH16sIIQQQQIIQ")
NO_ENTRY, REDIRECT, XZ = 0xFFFFFFFF, 0xFFFF, 4


def xz_cluster(blobs):
    offsets = list(accumulate(map(len, blobs), initial=4 * (len(blobs) + 1)))
    data = struct.pack(f"<{len(offsets)}I", *offsets) + b"".join(blobs)
    return bytes([XZ]) + lzma.compress(data, check=lzma.CHECK_CRC32)


def write_old_archive(file, entries, main_path):
    """Each path starts with its namespace, as in "A/Lava.html". All content goes into one cluster."""
    entries = sorted(entries, key=lambda entry: entry.path.encode())
    ids = {entry.path: id_ for id_, entry in enumerate(entries)}
    mime_types = sorted({entry.mime_type for entry in entries if not isinstance(entry, NewRedirect)})
    records, blobs = [], []
    for entry in entries:
        namespace, _, path = entry.path.encode().partition(b"/")
        if isinstance(entry, NewRedirect):
            record = struct.pack("<HBcII", REDIRECT, 0, namespace, 0, ids[entry.target])
        else:
            record = struct.pack("<HBcIII", mime_types.index(entry.mime_type), 0, namespace, 0, 0, len(blobs))
            blobs.append(entry.content.encode() if isinstance(entry.content, str) else entry.content)
        records.append(record + path + b"\0" + entry.title.encode() + b"\0")

    count = len(entries)
    mime_list = "".join(f"{mime_type}\0" for mime_type in mime_types).encode() + b"\0"
    paths_at = HEADER.size + len(mime_list)
    titles_at = paths_at + 8 * count
    clusters_at = titles_at + 4 * count
    *records_at, cluster_at = accumulate(map(len, records), initial=clusters_at + 8)
    by_title = sorted(range(count), key=lambda id_: (entries[id_].path[0], entries[id_].title or entries[id_].path[2:]))
    cluster = xz_cluster(blobs)
    positions = (paths_at, titles_at, clusters_at, HEADER.size)
    header = HEADER.pack(
        MAGIC, 5, 0, b"an old-style zim", count, 1, *positions, ids[main_path], NO_ENTRY, cluster_at + len(cluster)
    )
    pointers = struct.pack(f"<{count}Q{count}IQ", *records_at, *by_title, cluster_at)
    data = header + mime_list + pointers + b"".join(records) + cluster
    file.write_bytes(data + hashlib.md5(data).digest())
    return file
